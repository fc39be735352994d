"""Open gzip and zip, measuring what is inside before any of it is kept."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath, PurePosixPath
from typing import IO, TypeAlias

import numpy as np

from scoring.messages import Message, Refused
from scoring.tables.delimited import count_byte, count_lines, probe
from scoring.tables.limits import MB, Limits
from scoring.tables.table import listing

Opener: TypeAlias = Callable[[], IO[bytes] | gzip.GzipFile]

GZIP, ZIP, PARQUET = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06"), b"PAR1"
TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".parquet", ".gz", ".zip"}
MOST_ENTRIES = 10_000
HEADER_LINES = 100  # room for titles and a header, which are not rows
LONGEST_LINE = 8 * MB
DAMAGED = Message("The file is damaged or cut short. Save it again, and send the new file.")

OTHER_FORMATS = (
    (
        rb'\s*\{\s*"(cells|metadata|nbformat)"',
        Message(
            "This is a notebook, not a table. Run it, and send the file that it writes with "
            "df.to_csv(path, index=False)."
        ),
    ),
    (rb"%PDF-", Message("This is a PDF document, not a table. Send the table as a CSV file.")),
    (
        rb"(?i)\s*<(!doctype|html|\?xml|table)",
        Message("This is a web page, not a table. Download the raw CSV file, and send that."),
    ),
    (
        rb'\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\[{])',
        Message("This is JSON or a printed list, not a table. Save the table as a CSV file."),
    ),
    (
        rb"\xd0\xcf\x11\xe0",
        Message(
            "This is an old or password-protected Office file. Save it as CSV, or as .xlsx "
            "without a password."
        ),
    ),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
        Message("This is an image, not a table. Send the table as a CSV file."),
    ),
    (
        rb"\x93NUMPY|\x80[\x02-\x05]|RD[XA][23]\n|X\n\0\0|\x89HDF|ARROW1",
        Message(
            "This is a saved Python or R object. Write the table with "
            "df.to_csv(path, index=False) in pandas, or write.csv(df, path, row.names = FALSE) "
            "in R."
        ),
    ),
    (
        rb"(?s)Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[\0 ][0 ]",
        Message("This kind of archive cannot be opened. Send the file itself, or a zip of it."),
    ),
)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        OSError,
        ValueError,
        NotImplementedError,
    ) as error:
        raise Refused(DAMAGED) from error


def open_zip(data: bytes) -> zipfile.ZipFile:
    if data.count(b"PK\x01\x02") > MOST_ENTRIES:  # listing them would already take long
        raise Refused(
            Message(
                "The zip holds more files than the limit of %(limit)s. Zip only the table.",
                {"limit": MOST_ENTRIES},
            )
        )
    archive = zipfile.ZipFile(io.BytesIO(data))
    for entry in archive.infolist():
        # Only these two methods can be unpacked a little at a time.
        if entry.flag_bits & 1 or entry.compress_type not in (0, zipfile.ZIP_DEFLATED):
            raise Refused(
                Message(
                    "The zip has a password or an unusual compression. Send the file itself, or "
                    "an ordinary zip of it."
                )
            )
    return archive


def is_clutter(path: PurePath) -> bool:
    """What operating systems, Office and Jupyter leave beside a file."""
    hidden = any(re.match(r"\.[^.]|__MACOSX$|~\$", part) for part in path.parts)
    return hidden or path.name.lower() in ("thumbs.db", "desktop.ini")


def only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    names = archive.namelist()
    if "[Content_Types].xml" in names or "mimetype" in names or "Index/Document.iwa" in names:
        raise Refused(Message("This kind of document cannot be read. Save it as CSV or .xlsx."))
    files = {
        entry: path
        for entry in archive.infolist()
        if not entry.is_dir()
        and (path := PurePosixPath(entry.filename.replace("\\", "/"))).name
        and not is_clutter(path)
    }
    tables = [entry for entry, path in files.items() if path.suffix.lower() in TABLE_SUFFIXES]
    if len(found := tables or list(files)) == 1:
        return found[0]
    if not found:
        raise Refused(Message("The zip is empty. Put the table in it, and send it again."))
    raise Refused(
        Message(
            "The zip holds several files (%(names)s), so it is not clear which to read. Send only "
            "the table.",
            {"names": listing([entry.filename for entry in found])},
        )
    )


def check_format(head: bytes) -> None:
    head = head[:1024].removeprefix(b"\xef\xbb\xbf")
    for pattern, message in OTHER_FORMATS:
        if re.match(pattern, head):
            raise Refused(message)


def survey(opener: Opener, limits: Limits) -> int:
    """Hold a stream to the limits in constant memory. Returns its size."""
    size = lines = cells = unbroken = width = 0
    head = separator = b""
    with opener() as stream:
        while block := stream.read(MB // 4):
            if not size:
                check_format(head := block)
            size += len(block)
            limits.check_unpacked(size)
            if head.startswith((GZIP, *ZIP, PARQUET)):
                continue
            if size > 4 * MB and not width:  # a smaller file is soon read anyway
                separator, width = probe(head, limits)
            countable = separator not in (b"", b" ") and b'"' not in block
            lines += (count := count_lines(block))
            cells += count + count_byte(block, separator) if countable else count * width
            limits.check_shape(lines - HEADER_LINES, 0)
            limits.check_cells(cells)
            if count * limits.max_cell_length < len(block):
                check_long_lines(block, separator if countable else b",;\t| ", limits)
            unbroken = 0 if count else unbroken + len(block)
            if unbroken > LONGEST_LINE:
                raise limits.long_cell()
    return size


def check_long_lines(block: bytes, separators: bytes, limits: Limits) -> None:
    """Refuse what is too wide or too long under any of the separators and any encoding."""
    codes = np.frombuffer(block, np.uint8)
    breaks = np.flatnonzero(np.isin(codes, list(separators + b"\r\n"), kind="table"))
    longest = int(np.diff(breaks, prepend=0, append=len(block)).max())
    limits.check_cell((longest if block.isascii() and b"\0" not in block else longest // 4) - 3)
    if len(block) < limits.max_cell_length or b'"' in block or re.search(rb"[\r\n]", block):
        return
    limits.check_shape(0, max(map(block.count, (b",", b";", b"\t"))) // 2)


def unpack(opener: Opener, limits: Limits) -> bytes:
    size = survey(opener, limits)
    with opener() as stream:
        return stream.read(size)


def gunzip(data: bytes, limits: Limits) -> bytes:
    return unpack(lambda: gzip.GzipFile(fileobj=io.BytesIO(data)), limits)


def unzip(archive: zipfile.ZipFile, limits: Limits) -> bytes:
    entry = only_table(archive)
    limits.check_unpacked(entry.file_size)
    return unpack(lambda: archive.open(entry), limits)
