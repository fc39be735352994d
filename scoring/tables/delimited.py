"""CSV and its kin. Arrow reads regular files; the csv module reads ragged and padded ones."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scoring.messages import Message, Refused
from scoring.tables import layout
from scoring.tables.layout import Record
from scoring.tables.limits import MB, Limits
from scoring.tables.numbers import Style
from scoring.tables.table import Table

# Of separators that fit equally well the first wins: commas also turn up inside values.
SEPARATORS = "\t;|,"
DECIMAL_COMMA = re.compile(r"\s*[+-]?(0,\d+|[\d.]+,(\d\d?|\d{4,}))\s*")
NOT_TEXT = Message(
    "The file is not a table that can be read. Save it as CSV in UTF-8: "
    "df.to_csv(path, index=False) in pandas, or write.csv(df, path, row.names = FALSE) in R."
)

csv.field_size_limit(8 * MB)  # the module's default is below the limit on a dataset's cells


class Dialect(NamedTuple):
    separator: str
    escape: str | None = None


def to_utf8(data: bytes) -> bytes:
    if data.isascii() and b"\0" not in data:
        return data
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    )
    if not readings:
        raise Refused(NOT_TEXT)
    # Valid UTF-8 is never an accident, however unlike prose a table of "5 €" looks.
    return str(min(readings, key=lambda reading: reading.encoding != "utf_8")).encode()


def records(data: bytes, dialect: Dialect, limits: Limits) -> Iterator[Record]:
    """The rows that are not empty."""
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(
        text, delimiter=dialect.separator, escapechar=dialect.escape, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise limits.long_cell() from error


def first_rows(data: bytes, dialect: Dialect, limits: Limits) -> list[Record]:
    sample: list[Record] = []
    cells = 0
    for record in islice(records(data, dialect, limits), layout.SAMPLE_ROWS):
        sample.append(record)
        if (cells := cells + len(record.cells)) > 200_000:
            break
    return sample


def find_dialect(data: bytes, limits: Limits) -> tuple[Dialect, list[Record]]:
    """The separator that cuts the first rows most evenly."""
    head = data[: 64 * 1024]
    best: tuple[float, Dialect, list[Record]] | None = None
    for separator in SEPARATORS:
        if separator.encode() in head and (sample := first_rows(data, Dialect(separator), limits)):
            width, count = layout.usual_width(sample)
            if width == 1:  # unless the rows are just too ragged to agree on a width
                count = sum(len(record.cells) > 1 for record in sample)
                count *= 2 * count > len(sample)
            # A share, since the wrong separator also cuts quoted cells into more rows.
            if (share := count / len(sample)) > (best[0] if best else 0):
                best = share, Dialect(separator), sample
    if best and best[0] >= 0.75:
        return best[1:]
    # R's write.table and NumPy's savetxt use spaces, but so does a plain list of names.
    spaces = Dialect(" ", "\\" if b'\\"' in head else None)
    sample = first_rows(data, spaces, limits)
    if not sample:
        raise Refused(layout.EMPTY)
    width, count = layout.usual_width(sample)
    numbered = all(layout.has_number(cells) for _, cells in sample[1:] if len(cells) == width)
    even = width > 1 and count >= max(len(sample) - 2, 2)
    better = count / len(sample) > (best[0] if best else 0)
    if even and better and (numbered or head.startswith(b'"')):
        return spaces, sample
    if best:
        return best[1:]
    return Dialect("\x1f"), first_rows(data, Dialect("\x1f"), limits)  # one column


def lacks_row_name(sample: Sequence[Record], dialect: Dialect, quoted: bool) -> bool:
    """R's write.table gives the column of row names no cell in the header."""
    header, *rows = (record.cells for record in sample)
    if not rows or any(len(cells) != len(header) + 1 for cells in rows):
        return False
    if not any(cells[-1].strip() for cells in rows):
        return False
    # Without quotes, `1,0,5` may as well hold a decimal comma.
    doubtful = dialect.separator == "," and all(cells[-1].strip().isdigit() for cells in rows)
    return len({cells[0] for cells in rows}) == len(rows) and (quoted or not doubtful)


def line_start(data: bytes, line: int) -> int:
    ends = islice(re.finditer(rb"\r\n|\r|\n", data), line - 1)
    offsets = [0, *(end.end() for end in ends)]
    return offsets[-1] if len(offsets) == line else len(data)


def count_byte(data: bytes, byte: bytes) -> int:
    if byte not in data:
        return 0
    codes = np.frombuffer(data, np.uint8)  # several times as fast as bytes.count
    parts = (codes[start : start + MB] for start in range(0, len(data), MB))
    return sum(int(np.count_nonzero(part == ord(byte))) for part in parts)


def count_lines(data: bytes) -> int:
    return max(count_byte(data, b"\n"), count_byte(data, b"\r"))


def read_regular(data: bytes, header: list[str], line: int, separator: str) -> Table | None:
    """The rows from `line` on, if they all have the header's width."""
    start = line_start(data, line)
    quoted = data.find(b'"', start) >= 0
    names = [str(position) for position in range(len(header))]
    try:
        columns = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            pyarrow.csv.ReadOptions(
                column_names=names,
                use_threads=len(data) > 2 * MB,
                block_size=max(MB, len(header) * 4096),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        ).columns
    except pa.ArrowInvalid:
        return None
    table = Table(header, columns, range(line, line + len(columns[0])))
    if not quoted or not (tall := [column for column in columns if has_line_end(column)]):
        return table
    extra = np.sum([pc.count_substring(column, "\n").to_numpy() for column in tall], axis=0)
    return replace(table, lines=line + np.arange(table.n_rows) + extra.cumsum() - extra)


def has_line_end(column: pa.ChunkedArray) -> bool:
    return any(
        b"\n" in (chunk.buffers()[2] or pa.py_buffer(b"")).to_pybytes() for chunk in column.chunks
    )


def check_quotes_close(data: bytes, table: Table) -> None:
    """An open quotation mark takes the rest of the file into one cell."""
    if not table.n_rows or b'"' not in data:
        return
    for column in table.columns:
        cell = column[-1].as_py()
        if re.search("[\r\n]", cell) and data.endswith(cell.replace('"', '""').encode()[-200:]):
            raise Refused(
                Message(
                    "A quotation mark on line %(line)s is never closed. Close it or remove it.",
                    {"line": table.line(table.n_rows - 1)},
                )
            )


def probe(head: bytes, limits: Limits) -> tuple[bytes, int]:
    """The separator and width at the start of a large file, before the rest is in memory."""
    head = head.decode("ascii", "ignore").replace("\0", "").encode() + b"\n0"
    dialect, sample = find_dialect(head, limits)
    check_sample(sample, limits)
    return dialect.separator.encode(), layout.usual_width(sample)[0]


def check_sample(sample: Sequence[Record], limits: Limits) -> None:
    limits.check_shape(0, max(len(record.cells) for record in sample))
    limits.check_cell(max(max(map(len, record.cells)) for record in sample))


def read_header(
    data: bytes, sample: Sequence[Record], dialect: Dialect, expected: Collection[str]
) -> tuple[int, list[str]]:
    """The header's place in the sample, and its names."""

    def from_write_table(place: int) -> bool:
        quoted = data.startswith(b'"', line_start(data, sample[place].line))
        return lacks_row_name(sample[place:], dialect, quoted)

    place = layout.find_header(sample, expected)
    # Above rows of quoted words, R's header is one cell short and passes for a title.
    if (
        place
        and all(data.startswith(b'"', line_start(data, r.line)) for r in sample[: place + 2])
        and not layout.is_named(sample[place], expected)
        and not any(layout.has_number(record.cells) for record in sample[place:])
        and from_write_table(place - 1)
    ):
        place -= 1
    header = layout.header_names(sample[place].cells)
    if dialect.separator == " " and header[0] == "#":
        return place, header[1:] or header
    return place, ["", *header] if from_write_table(place) else header


def find_style(sample: Sequence[Record], dialect: Dialect) -> Style:
    commas = dialect.separator != "," and any(
        DECIMAL_COMMA.fullmatch(cell) for _, cells in sample for cell in cells[:50] if "," in cell
    )
    return Style(dialect.separator == ";", commas, dialect.separator == "\t")


def read_delimited(data: bytes, limits: Limits, expected: Collection[str]) -> Table:
    data = to_utf8(data)
    if b"\0" in data:
        raise Refused(NOT_TEXT)
    dialect, sample = find_dialect(data, limits)
    check_sample(sample, limits)
    place, header = read_header(data, sample, dialect, expected)
    line, table = sample[place].line, None
    padded = dialect.separator == " " or f'{dialect.separator} "'.encode() in data[: 8 * 1024]
    # Arrow would give every blank line a cell in each column.
    sparse = len(header) > 12 and count_lines(data) * len(header) > len(data) + MB
    if sample[place + 1 :] and not padded and not sparse:
        table = read_regular(data, header, sample[place + 1].line, dialect.separator)
    if table is None:
        rows = islice(records(data, dialect, limits), place + 1, None)
        table = layout.gather(header, line, rows, limits)
    check_quotes_close(data, table)
    notices = layout.title_notices(sample, place)
    return replace(table, header_line=line, style=find_style(sample, dialect), notices=notices)
