"""Find the header among the first rows of a file, and gather the rows under it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from scoring.messages import Message, Refused
from scoring.tables.limits import Limits
from scoring.tables.table import Table, listing

SAMPLE_ROWS = 40
NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*")
# What pandas and R call a column of row names, when they write it or read it back.
INDEX_NAME = re.compile(r"(?i)|unnamed: \d+(\.\d+)?|index|level_0|x(\.\d+)?|\.\.\.\d+|row.?names?")
EMPTY = Message("The file is empty. Check that it was saved, and send it again.")


class Record(NamedTuple):
    line: int
    cells: list[str]


def name_key(name: str) -> str:
    """What stays of a column's name through changes of case, spacing and Unicode form."""
    return re.sub(r"[\s_.\-]+", "", unicodedata.normalize("NFC", name).casefold()) or name


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def has_number(cells: Sequence[str]) -> bool:
    return any(len(cell) < 64 and NUMBER.fullmatch(cell) for cell in cells)


def usual_width(sample: Sequence[Record]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it. Later rows win ties."""
    return Counter(len(record.cells) for record in reversed(sample)).most_common(1)[0]


def header_names(cells: Sequence[str]) -> list[str]:
    names = [cell.strip() for cell in cells]
    names[0] = re.sub(r"^#\s+(?=\S)", "", names[0])  # NumPy's savetxt
    return names


def is_named(record: Record, expected: Collection[str]) -> bool:
    keys = {name_key(name) for name in expected}
    return any(name_key(name) in keys for name in header_names(record.cells))


def find_header(sample: Sequence[Record], expected: Collection[str]) -> int:
    """The header's place among the first rows that are not empty. Titles come before it."""
    width, _ = usual_width(sample)
    for place, record in enumerate(sample[: SAMPLE_ROWS // 2] if expected else ()):
        if filled(record.cells) > 1 and is_named(record, expected):
            return place
    for place, record in enumerate(sample[: SAMPLE_ROWS // 2]):
        if not is_title(record.cells, sample[place + 1 :], width):
            return place
    return 0


def is_title(cells: list[str], below: Sequence[Record], width: int) -> bool:
    fullest = max((filled(record.cells) for record in below), default=0)
    count = filled(cells)
    if fullest < 2 or count >= fullest:
        return False
    # A blank first name is an index column's. Otherwise a title needs a header under it.
    if not cells[0].strip() and len(cells) >= width and count >= fullest - 1:
        return False
    header = next(record.cells for record in below if filled(record.cells) > max(1, fullest // 2))
    named = not has_number(header[:1] if count == 1 and fullest > 2 else header)
    if len(cells) < width:
        return len(cells) < width - 1 or named
    return count <= max(1, fullest // 2) and named


def title_notices(sample: Sequence[Record], place: int) -> list[Message]:
    if not place:
        return []
    text = Message(
        "The table starts on line %(line)s; the text above it was skipped.",
        {"line": sample[place].line},
    )
    return [text]


def gather(header: list[str], line: int, records: Iterable[Record], limits: Limits) -> Table:
    """Rows of any length as a table: short ones are filled, and long ones refused."""
    width, size = len(header), 0
    chunks: list[list[pa.Array]] = [[] for _ in header]
    lines: list[np.typing.NDArray[np.int64]] = [np.empty(0, np.int64)]
    long: list[int] = []
    records, count, surplus = iter(records), 0, 0
    while batch := list(islice(records, max(1, min(2_000, 100_000 // width)))):
        for number, cells in batch:
            if len(cells) != width:
                surplus += max(0, len(cells) - width)
                if "".join(cells[width:]).strip():
                    long.append(number)
                cells[:] = cells[:width] + [""] * (width - len(cells))
        rows = (record.cells for record in batch)
        for chunk, column in zip(chunks, zip(*rows, strict=True), strict=True):
            limits.check_cell(max(map(len, column)))
            chunk.append(pa.array(column, pa.string()))
            size += chunk[-1].nbytes - 4 * len(column)
        lines.append(np.array([record.line for record in batch]))
        count += len(batch)
        limits.check_shape(count, width + surplus // count)
        limits.check_unpacked(size)
    if long:
        raise Refused(
            Message(
                "Some rows have more cells than the header's %(width)s (%(count)s in all; lines "
                "%(lines)s). Look there for a decimal comma, a separator inside a value without "
                "quotes, or row names. df.to_csv(path, index=False) in pandas and "
                "write.csv(df, path, row.names = FALSE) in R avoid all three.",
                {"width": width, "count": len(long), "lines": listing(long)},
            )
        )
    columns = [pa.chunked_array(chunk, pa.string()) for chunk in chunks]
    return Table(header, columns, np.concatenate(lines), line)
