"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from scoring.messages import Message, Refused
from scoring.tables import layout
from scoring.tables.delimited import DECIMAL_COMMA
from scoring.tables.layout import Record
from scoring.tables.limits import MB, Limits
from scoring.tables.numbers import Style
from scoring.tables.packing import DAMAGED, HEADER_LINES
from scoring.tables.table import Table, listing

LAST_ROW = 1_048_576
MOST_SHEETS = 50
# Styles and the like are loaded whole, at some fifty times their size.
LARGEST_SIDE_PART = 4 * MB
TEXT_DECIMAL = re.compile(r"\s*-?\d+\.\d+\s*")


class Sheet(NamedTuple):
    title: str
    sample: list[Record]
    rest: Iterator[Record]
    kinds: "Kinds"


class Kinds:
    """How each column of a sheet stores its numbers.

    A spreadsheet that expects decimal commas opens 1.234567 as 1234567, and 0.5 as text.
    """

    def __init__(self) -> None:
        self.fractions: set[int] = set()
        self.thousands: dict[int, int] = {}  # the first line that has one
        self.texts: set[int] = set()
        self.text_commas = False

    def note(self, line: int, values: Sequence[object]) -> None:
        for column, value in enumerate(values):
            if isinstance(value, float) and value % 1:
                self.fractions.add(column)
            elif isinstance(value, int | float) and abs(value) >= 1000:
                self.thousands.setdefault(column, line)
            elif isinstance(value, str):
                if TEXT_DECIMAL.fullmatch(value):
                    self.texts.add(column)
                self.text_commas |= bool(DECIMAL_COMMA.fullmatch(value))

    def style(self) -> Style:
        if changed := (self.texts - self.fractions) & self.thousands.keys():
            raise Refused(
                Message(
                    "Column %(place)s has decimals stored as text beside whole numbers in the "
                    "thousands (line %(line)s), as when a spreadsheet takes decimal points for "
                    "thousands separators. Send the original CSV without opening it in one.",
                    {"place": min(changed) + 1, "line": self.thousands[min(changed)]},
                )
            )
        return Style(False, self.text_commas and bool(self.texts), bool(self.texts))


def check_parts(archive: zipfile.ZipFile, limits: Limits) -> None:
    """Apply the limits to the raw XML, which takes far longer to parse than to scan."""
    limits = replace(limits, max_rows=min(limits.max_rows, LAST_ROW))
    limits.check_workbook(sum(entry.file_size for entry in archive.infolist()))
    for entry in archive.infolist():
        if not re.search(r"worksheets/[^/]+$|sharedStrings", entry.filename):
            if entry.file_size > LARGEST_SIDE_PART and re.search(
                r"styles|workbook|rels$|Content_Types|docProps", entry.filename
            ):
                raise Refused(Message("The workbook is too complex to read. Save it as CSV."))
            continue
        rows = untagged = unbroken = 0
        with archive.open(entry) as stream:
            while block := stream.read(MB // 16):
                rows += (count := block.count(b"<row"))
                unbroken = 0 if count else unbroken + block.count(b"<c")
                untagged = 0 if b"<" in block else untagged + len(block)
                limits.check_shape(rows - HEADER_LINES, 0)
                limits.check_shape(0, unbroken // 2)
                limits.check_cell(untagged // 10)  # an escaped character takes up to ten bytes


def cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def records(sheet: Any, kinds: Kinds, limits: Limits) -> Iterator[Record]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    seen = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        seen += len(values)
        if line > LAST_ROW:
            raise Refused(DAMAGED)
        limits.check_cells(seen - HEADER_LINES * limits.max_columns)
        if values.count(None) < len(values):
            cells = [cell_text(value) for value in values]
            limits.check_cell(max(map(len, cells)))
            kinds.note(line, values)
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                limits.check_shape(0, len(cells))
                yield Record(line, cells)


def choose(sheets: list[Sheet], expected: Collection[str]) -> Sheet:
    """The one sheet with a table, or else the one with the expected columns."""
    if not sheets:
        raise Refused(layout.EMPTY)
    tables = [s for s in sheets if any(layout.filled(r.cells) > 1 for r in s.sample)] or sheets
    named = [s for s in tables if any(layout.is_named(r, expected) for r in s.sample)]
    if len(found := named or tables) > 1:
        raise Refused(
            Message(
                "The workbook has several sheets with data (%(names)s). Keep only the one to "
                "read, or save that sheet as CSV.",
                {"names": listing([sheet.title for sheet in found])},
            )
        )
    return found[0]


def read_sheets(book: Any, limits: Limits, expected: Collection[str]) -> Table:
    sheets = []
    for page in book.worksheets[:MOST_SHEETS]:
        rest = records(page, kinds := Kinds(), limits)
        if page.sheet_state == "visible" and (sample := list(islice(rest, layout.SAMPLE_ROWS))):
            sheets.append(Sheet(page.title, sample, rest, kinds))
    title, sample, rest, kinds = choose(sheets, expected)
    width = max(len(record.cells) for record in sample)
    sample = [Record(line, cells + [""] * (width - len(cells))) for line, cells in sample]
    place = layout.find_header(sample, expected)
    line, cells = sample[place]
    table = layout.gather(
        layout.header_names(cells), line, chain(sample[place + 1 :], rest), limits
    )
    notices = layout.title_notices(sample, place)
    if len(sheets) > 1:
        notices.append(Message("Only the sheet “%(name)s” was read.", {"name": title}))
    typed = {table.names[n] for n in kinds.fractions - kinds.texts if n < len(table.names)}
    return replace(table, style=kinds.style(), typed=typed, notices=notices)


def read_workbook(
    data: bytes, archive: zipfile.ZipFile, limits: Limits, expected: Collection[str]
) -> Table:
    import openpyxl  # slow to import, and rarely needed

    check_parts(archive, limits)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False
            )
            return read_sheets(book, limits, expected)
    except (Refused, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a bad file
        raise Refused(DAMAGED) from error
