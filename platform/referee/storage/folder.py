import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from django.core.files import File
from django.core.files.storage import FileSystemStorage

UNFINISHED = ".part"


def sync(path: Path) -> None:
    """Wait until a file's contents, or a folder's list of names, are on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class FolderStorage(FileSystemStorage):
    """A file that has been saved survives a power cut, as the row that names it does."""

    def _save(self, name: str, content: "File[Any]") -> str:
        # Under its own name only once it is whole, since a backup may be copying the folder.
        path, draft = Path(self.path(name)), Path(self.path(name + UNFINISHED))
        try:
            draft.unlink(missing_ok=True)
            super()._save(name + UNFINISHED, content)  # type: ignore[misc]
            sync(draft)
            draft.rename(path)
            for folder in path.parents[: len(Path(name).parts)]:  # any of them may be new
                sync(folder)
        except OSError:
            with suppress(OSError):
                draft.unlink()  # half a file would keep a full disk full
            raise
        return name

    def url(self, name: str | None) -> NoReturn:
        raise NotImplementedError("Stored files have no URL. Send them with common.downloads.")
