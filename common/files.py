"""Keeping users' files. The store may be a folder or S3, and nothing in it has a URL."""

import hashlib
import io
import logging
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage, storages
from django.db import OperationalError
from django.utils.translation import gettext as _

from common.refusals import TooLarge, Unavailable

logger = logging.getLogger(__name__)


class StoreDown(Unavailable):
    """The file store is full or out of reach."""


@dataclass(frozen=True)
class Stored:
    key: str
    size: int
    sha256: str


@contextmanager
def _using_the_store() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except Exception as error:  # each storage backend has its own errors
        logger.exception("The file store failed")
        raise StoreDown(
            _(
                "The server cannot reach its file store, or it is full. Nothing was saved and no "
                "attempt was used. Try again in a moment, and tell your instructor if it lasts."
            )
        ) from error


def check_size(upload: "File[Any]", limit: int) -> None:
    if upload.size > limit:
        raise TooLarge(
            _("%(name)s is %(size)d MB, and the limit is %(limit)d MB.")
            % {"name": upload.name, "size": -(-upload.size // 2**20), "limit": limit // 2**20}
        )


def clean_name(name: str | None) -> str:
    """A file's name as it can safely be shown, or saved on any system."""
    last = re.split(r"[/\\]", name or "")[-1]
    return re.sub(r'[\x00-\x1f\x7f<>:"|?*]', "_", last).strip(" .")[-200:] or "file"


def store(folder: str, content: "File[Any] | bytes") -> Stored:
    """Save under a random key, so that no user's text reaches a path."""
    file = File(io.BytesIO(content), "file") if isinstance(content, bytes) else content
    digest, size = hashlib.sha256(), 0
    for chunk in file.chunks(2**20):
        digest.update(chunk)
        size += len(chunk)
    file.seek(0)
    with _using_the_store():
        key = default_storage.save(f"{folder}/{uuid4().hex}", file)
    return Stored(key, size, digest.hexdigest())


class Batch:
    """Files saved for one change. Used with `with`, they are removed if the change is refused."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.keys: list[str] = []

    def store(self, content: "File[Any] | bytes") -> Stored:
        stored = store(self.folder, content)
        self.keys.append(stored.key)
        return stored

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        # After a database error the commit may have gone through, so the files stay.
        if kind and not issubclass(kind, OperationalError):
            discard(*self.keys)


def discard(*keys: str | None) -> None:
    for key in filter(None, keys):
        try:
            default_storage.delete(key)
        except Exception:
            logger.exception("Could not delete %s", key)


def discard_folder(folder: str) -> None:
    with suppress(FileNotFoundError), _using_the_store():
        folders, files = default_storage.listdir(folder)
        for name in folders:
            discard_folder(f"{folder}/{name}")
        discard(*(f"{folder}/{name}" for name in files), folder)


def open_stored(key: object) -> "File[bytes]":
    """`key` is a string or a model's file field."""
    with _using_the_store():
        return default_storage.open(str(key))


def read(key: object) -> bytes:
    with open_stored(key) as file, _using_the_store():
        return file.read()


@contextmanager
def local_path(key: object) -> Iterator[Path]:
    """The file on this machine's disk, for readers that must not load all of it."""
    if isinstance(storages["default"], FileSystemStorage):
        yield Path(default_storage.path(str(key)))
        return
    with tempfile.NamedTemporaryFile() as copy:
        with open_stored(key) as file, _using_the_store():
            shutil.copyfileobj(file, copy)
        copy.flush()
        yield Path(copy.name)
