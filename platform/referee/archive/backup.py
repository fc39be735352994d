"""Writing an archive while the site runs."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from referee.archive import FILES, FORMAT, MANIFEST, ROWS, tables
from referee.environment import SECRET_KEY_FILE
from referee.storage.folder import UNFINISHED, sync


@dataclass(frozen=True)
class Report:
    files: int
    lost: set[str]  # named by a row, and not in the store


def back_up(target: Path) -> Report:
    loader = MigrationLoader(connection)
    migrations = tables.last_applied(loader)
    if not migrations:
        raise CommandError(
            "There is no site to back up. Give this command the REFEREE_DATA_DIR or DATABASE_URL "
            "that the site runs with."
        )
    manifest = {
        "format": FORMAT,
        "version": version("referee-server"),
        "made_at": timezone.now().isoformat(),
        "migrations": migrations,
    }
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
        draft = Path(folder, "draft")
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
            if "REFEREE_SECRET_KEY" not in os.environ:
                archive.writestr(SECRET_KEY_FILE, settings.SECRET_KEY)
            site = tables.lasting(tables.tables_at(loader, migrations))
            report = _add_site(archive, site, Path(folder))
        draft.chmod(0o600)  # it holds the solutions
        sync(draft)
        draft.replace(target)
    sync(target.parent)
    return report


def _add_site(archive: ZipFile, site: dict[str, tables.Table], scratch: Path) -> Report:
    """A stored file never changes, so the rows of one moment need only that none be missing.

    If the site deletes a file before it is copied, the rows are read again. One that they still
    name then was lost before the backup began.
    """
    copied: set[str] = set()
    absent_before: set[str] = set()
    while True:
        named = _dump_rows(site, scratch)
        _add_files(archive, copied)
        absent = named - copied
        if absent <= absent_before:
            break
        absent_before |= absent
    for label in site:
        archive.write(scratch / label, f"{ROWS}{label}.jsonl")
    return Report(len(copied), absent)


@contextmanager
def _one_moment() -> Iterator[None]:
    """A view of the database that holds still, and makes no writer wait."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _dump_rows(site: dict[str, tables.Table], scratch: Path) -> set[str]:
    named: set[str] = set()
    with _one_moment():
        for label, table in site.items():
            with (scratch / label).open("w") as file:
                file.writelines(tables.dump(table))
            named.update(tables.file_keys(table))
    return named


def _stored_keys(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files if not name.endswith(UNFINISHED))
        for name in folders:
            yield from _stored_keys(f"{folder}{name}/")


def _add_files(archive: ZipFile, copied: set[str]) -> None:
    for key in set(_stored_keys()) - copied:
        with (
            suppress(FileNotFoundError),
            default_storage.open(key) as source,
            archive.open(FILES + key, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(source, member, 2**20)
            copied.add(key)
