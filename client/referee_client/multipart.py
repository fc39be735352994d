"""A form with files, read from the disk as it is sent."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from referee_client.errors import UsageError
from referee_client.progress import Bar
from referee_client.text import _

CHUNK = 2**20


def chunks_of(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while chunk := file.read(CHUNK):
                yield chunk
    except OSError as error:  # it must not pass for a lost connection
        raise UsageError(f"{path}: {error.strerror}") from None


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    for chunk in chunks_of(path):
        digest.update(chunk)
    return digest.hexdigest()


class Attachment:
    def __init__(self, name: str, content: Path | bytes) -> None:
        if isinstance(content, Path) and not content.is_file():
            if not content.exists() or content.is_dir():
                raise UsageError(_("There is no file %(path)s.") % {"path": content.absolute()})
            content = content.read_bytes()  # a pipe can be read only once
        self.name, self.content = name, content
        self.size = len(content) if isinstance(content, bytes) else content.stat().st_size

    def chunks(self) -> Iterator[bytes]:
        if isinstance(self.content, bytes):
            for start in range(0, self.size, CHUNK):
                yield self.content[start : start + CHUNK]
            return
        left = self.size
        for chunk in chunks_of(self.content):
            if (left := left - len(chunk)) < 0:
                break
            yield chunk
        if left:
            raise UsageError(_("%(name)s changed while it was being sent.") % {"name": self.name})


class Form:
    def __init__(self, parts: Sequence[tuple[str, str | Attachment]], quiet: bool = True) -> None:
        self.boundary = os.urandom(16).hex()
        self.parts = [self._part(field, value) for field, value in parts]
        self.end = f"--{self.boundary}--\r\n".encode()
        self.size = sum(len(head) + body.size + 2 for head, body in self.parts) + len(self.end)
        largest = max((body for _head, body in self.parts), key=lambda body: body.size)
        self.bar = Bar(largest.name, self.size, quiet)

    def _part(self, field: str, value: str | Attachment) -> tuple[bytes, Attachment]:
        head = f'--{self.boundary}\r\nContent-Disposition: form-data; name="{field}"'
        if isinstance(value, str):
            value = Attachment(field, value.encode(errors="replace"))
        else:
            name = re.sub(r'["\\\x00-\x1f]', "_", value.name)
            head += f'; filename="{name}"'
        return f"{head}\r\n\r\n".encode(errors="replace"), value

    def fingerprint(self) -> str:
        """Equal for two forms that say the same."""
        digest = hashlib.sha256()
        for head, body in self.parts:
            digest.update(head.partition(b"\n")[2])
            for chunk in body.chunks():
                digest.update(chunk)
        return digest.hexdigest()

    def __iter__(self) -> Iterator[bytes]:
        self.bar.start_at(0)
        for head, body in self.parts:
            yield head
            for chunk in body.chunks():
                yield chunk
                self.bar.add(len(chunk))
            yield b"\r\n"
        yield self.end
