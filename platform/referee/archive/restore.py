"""Filling an empty site from an archive."""

import json
import os
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from referee.archive import FILES, FORMAT, MANIFEST, ROWS, tables
from referee.environment import SECRET_KEY_FILE

# Rows that a site has before anyone has used it.
_BUILT_IN = {"contenttypes.contenttype", "auth.permission", "sessions.session", "accounts.attempt"}


def restore(source: Path) -> None:
    try:
        with ZipFile(source) as archive:
            migrations = _migrations_of(archive)
            _clear_unused_site()
            _restore_files(archive)
            _restore_rows(archive, migrations)
            _restore_key(archive)
    except (BadZipFile, EOFError, zlib.error) as error:
        raise CommandError(f"{source} is damaged, or is not a Referee backup: {error}.") from error
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _migrations_of(archive: ZipFile) -> list[tuple[str, str]]:
    if MANIFEST not in archive.namelist():
        raise BadZipFile(f"it has no {MANIFEST}")
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    if "migrations" not in manifest:
        raise BadZipFile(f"its {MANIFEST} is another program's")
    migrations = [(app, name) for app, name in manifest["migrations"]]
    known = MigrationLoader(None).graph.nodes
    if manifest["format"] > FORMAT or any(key not in known for key in migrations):
        raise CommandError(
            f"This backup was made by Referee {manifest['version']}. Install that version or a "
            "later one to restore it."
        )
    return migrations


def _clear_unused_site() -> None:
    """An unused site's tables may be newer than the archive's, so they go."""
    loader = MigrationLoader(connection)
    existing = tables.tables_at(loader, tables.last_applied(loader))
    for label, table in tables.lasting(existing).items():
        if label not in _BUILT_IN and table._base_manager.exists():
            raise CommandError(
                "This site has data already, and nothing was changed. Restore into a new "
                "REFEREE_DATA_DIR, or an empty database."
            )
    if existing:
        with connection.schema_editor() as editor:
            for table in existing.values():
                if not table._meta.auto_created:
                    editor.delete_model(table)
            MigrationRecorder(connection).flush()


def _restore_files(archive: ZipFile) -> None:
    for member in archive.infolist():
        if not member.filename.startswith(FILES) or member.is_dir():
            continue
        key = member.filename.removeprefix(FILES)
        # A key always holds the same bytes, and a store shows a file only once it is whole.
        if not default_storage.exists(key):
            with archive.open(member) as content:
                default_storage.save(key, File(content))


def _restore_rows(archive: ZipFile, migrations: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    executor.migrate(migrations)
    site = tables.lasting(tables.tables_at(executor.loader, migrations))
    # Foreign keys are checked at the commit, so the order of tables is free.
    with transaction.atomic(), connection.cursor() as cursor:
        for label, table in site.items():
            with archive.open(f"{ROWS}{label}.jsonl") as lines:
                tables.load(table, lines)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(site.values())):
            cursor.execute(statement)


def _restore_key(archive: ZipFile) -> None:
    """With it, sign-ins and links that were sent stay good."""
    if SECRET_KEY_FILE in archive.namelist() and "REFEREE_SECRET_KEY" not in os.environ:
        (settings.DATA_DIR / SECRET_KEY_FILE).write_bytes(archive.read(SECRET_KEY_FILE))
