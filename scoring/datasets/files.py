"""The tables inside published files of any size and kind, read within a fixed budget."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

import pyarrow as pa
import pyarrow.parquet as pq

from scoring.datasets.columns import shorten
from scoring.messages import Refused
from scoring.tables import Table, read_table, write_csv

CHECK_BYTES = 24 << 20
PREVIEW_BYTES = 1 << 20
SLICES = 8
MAX_MEMBERS = 60
MAX_DEPTH = 3
MAX_LISTED = 200_000
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".gz", ".zip", ".tar", ".tgz")
MEDIA_SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".wav", ".mp3")
ZIP, GZIP, PARQUET = b"PK\x03\x04", b"\x1f\x8b", b"PAR1"
UTF16 = (b"\xff\xfe", b"\xfe\xff")
# RuntimeError is zipfile's answer to a password or an unknown compression.
UNREADABLE = (
    *(Refused, OSError, EOFError, RuntimeError, ValueError, pa.ArrowException),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)


@dataclass(frozen=True)
class Sample:
    """A table, or `fraction` of it. `name` is like data.zip/train.csv; `file` is then data.zip."""

    file: str
    name: str
    table: Table
    fraction: float = 1.0
    is_listing: bool = False

    @property
    def whole(self) -> bool:
        return self.fraction == 1


@dataclass(frozen=True)
class Preview:
    """`n_rows` is None when the file is too big to count quickly. A listing has one row a file."""

    names: list[str]
    rows: list[list[str]]
    n_rows: int | None
    is_listing: bool = False
    semicolons: bool = False


def preview(path: Path, rows: int = 10) -> Preview | None:
    """The first rows of a table, the first entries of a zip, or None for any other file."""
    with suppress(*UNREADABLE), path.open("rb") as stream:
        size = path.stat().st_size
        if _magic(stream).startswith(ZIP):
            archive = zipfile.ZipFile(stream)
            if not _is_workbook(archive):
                entries = _entries(archive)
                shown = [[entry.filename, str(entry.file_size)] for entry in entries[:rows]]
                return Preview(["name", "bytes"], shown, len(entries), is_listing=True)
        for sample in _Reader(path.name, PREVIEW_BYTES, slices=1).read(path.name, stream, size):
            table = sample.table
            if len(table.names) < 2 and not _one_plain_column(table):
                return None
            cells = [table.text(name)[:rows].to_pylist() for name in table.names]
            shown = [[shorten(cell, 200) for cell in row] for row in zip(*cells, strict=True)]
            n_rows = table.n_rows if sample.whole else None
            return Preview(list(table.names), shown, n_rows, semicolons=table.style.semicolons)
    return None


def _one_plain_column(table: Table) -> bool:
    """A list of ids or labels, as opposed to prose or code."""
    return not any(
        " " in cell for cell in [*table.names, *table.text(table.names[0])[:50].tolist()]
    )


def samples(file: str, path: Path) -> Iterator[Sample]:
    """Every table in the file, one at a time. What is no table is passed over."""
    with path.open("rb") as stream:
        yield from _Reader(file, CHECK_BYTES, SLICES).read(file, stream, path.stat().st_size)


def _magic(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    head = stream.read(4096)
    stream.seek(0)
    return head


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.NameToInfo


def _entries(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [
        entry
        for entry in archive.infolist()
        if not entry.is_dir() and not entry.filename.startswith("__MACOSX/")
    ]


def _whole_rows(text: bytes) -> bytes:
    """Up to the last line end that is outside quotes."""
    newline = b"\n" if b"\n" in text else b"\r"
    end = last = text.rfind(newline)
    quotes = text.count(b'"', 0, end)
    while quotes % 2 and end > len(text) // 2:
        start = text.rfind(newline, 0, end)
        quotes -= text.count(b'"', max(start, 0), end)
        end = start
    end = last if quotes % 2 else end
    return text[: end + 1 + text.startswith(UTF16[0])]


class _Reader:
    """Opens archives within archives until the file's allowance of bytes and members is spent."""

    def __init__(self, file: str, limit: int, slices: int) -> None:
        self.file = file
        self.limit = limit
        self.slices = slices
        self.bytes_left = 6 * limit
        self.members_left = MAX_MEMBERS

    def read(self, name: str, stream: IO[bytes], size: int, depth: int = 0) -> Iterator[Sample]:
        """`size` is the true length; inside an archive, `stream` may hold only the beginning."""
        with suppress(*UNREADABLE):
            magic = _magic(stream)
            if magic.startswith(ZIP):
                yield from self._zip(name, stream, size, depth)
            elif magic.startswith(GZIP):
                yield from self._gzip(name, stream, size, depth)
            elif magic[257:262] == b"ustar":
                yield from self._tar(name, stream, depth)
            elif magic.startswith(PARQUET):
                yield self._parquet(name, stream)
            elif b"\0" not in magic or magic.startswith(UTF16):
                yield self._text(name, stream, size, sliced=depth == 0)

    def _spent(self, depth: int) -> bool:
        return depth >= MAX_DEPTH or self.members_left <= 0 or self.bytes_left <= 0

    def _head(self, stream: IO[bytes]) -> bytes:
        head = stream.read(self.limit)
        self.bytes_left -= len(head)
        self.members_left -= 1
        return head

    def _zip(self, name: str, stream: IO[bytes], size: int, depth: int) -> Iterator[Sample]:
        archive = zipfile.ZipFile(stream)
        entries = _entries(archive)
        if _is_workbook(archive):
            if sum(entry.file_size for entry in entries) <= 4 * CHECK_BYTES >= size:
                stream.seek(0)
                yield Sample(self.file, name, read_table(stream.read()))
            return
        media = [entry.filename for entry in entries if _ends(entry.filename, MEDIA_SUFFIXES)]
        if media:
            yield self._listing(name, media[:MAX_LISTED])
        others = [entry for entry in entries if not _ends(entry.filename, MEDIA_SUFFIXES)]
        # Likely tables first and, of those, the ones that can be read whole.
        others.sort(
            key=lambda entry: (
                not _ends(entry.filename, TABLE_SUFFIXES),
                entry.file_size > self.limit,
                -entry.file_size,
            )
        )
        for entry in others:
            if self._spent(depth):
                break
            with suppress(*UNREADABLE), archive.open(entry) as member:
                head = io.BytesIO(self._head(member))
                yield from self.read(f"{name}/{entry.filename}", head, entry.file_size, depth + 1)

    def _listing(self, name: str, paths: list[str]) -> Sample:
        """Images filed in a folder for each class are a table of labels too."""
        files = [PurePosixPath(path) for path in paths]
        columns = {
            "stem": [file.stem for file in files],
            "file": [file.name for file in files],
            "folder": [file.parent.name for file in files],
        }
        return Sample(self.file, name, read_table(write_csv(columns)), is_listing=True)

    def _gzip(self, name: str, stream: IO[bytes], size: int, depth: int) -> Iterator[Sample]:
        if not self._spent(depth):
            unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=stream))
            head = self._head(unpacked)
            more = bool(unpacked.read(1))
            estimate = max(len(head) + 1, len(head) * size // stream.tell()) if more else len(head)
            yield from self.read(name, io.BytesIO(head), estimate, depth + 1)

    def _tar(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Sample]:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for _, entry in zip(range(MAX_LISTED // 20), archive, strict=False):
                if self._spent(depth):
                    break
                wanted = entry.isfile() and not _ends(entry.name, MEDIA_SUFFIXES)
                if wanted and (member := archive.extractfile(entry)):
                    head = io.BytesIO(self._head(member))
                    yield from self.read(f"{name}/{entry.name}", head, entry.size, depth + 1)

    def _parquet(self, name: str, stream: IO[bytes]) -> Sample:
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        n_rows = file.metadata.num_rows
        size = max(sum(group.total_byte_size for group in groups), 8 * n_rows * len(file.schema), 1)
        batch = next(file.iter_batches(max(10, n_rows * self.limit // size)), None)
        if batch is None:
            raise EOFError
        columns = {
            field.name: batch[field.name].cast("string").fill_null("")
            for field in batch.schema
            if not pa.types.is_nested(field.type) and not pa.types.is_binary(field.type)
        }
        return Sample(self.file, name, read_table(write_csv(columns)), len(batch) / n_rows)

    def _text(self, name: str, stream: IO[bytes], size: int, sliced: bool) -> Sample:
        if size <= self.limit:
            return Sample(self.file, name, read_table(stream.read()))
        if sliced and self.slices > 1:
            # A slice may start inside a quoted cell; then the beginning alone has to do.
            with suppress(Refused):
                text = self._slices(stream, size)
                return Sample(self.file, name, read_table(text), len(text) / size)
        stream.seek(0)
        text = _whole_rows(stream.read(self.limit))
        return Sample(self.file, name, read_table(text), len(text) / size)

    def _slices(self, stream: IO[bytes], size: int) -> bytes:
        """Rows from the start, the middle and the end, where appended test rows would be."""
        length = self.limit // self.slices
        pieces = []
        for number in range(self.slices):
            stream.seek(number * (size - length) // (self.slices - 1))
            piece = stream.read(length)
            pieces.append(_whole_rows(piece.partition(b"\n")[2] if number else piece))
        return b"".join(pieces)


def _ends(name: str, suffixes: tuple[str, ...]) -> bool:
    return name.lower().endswith(suffixes)
