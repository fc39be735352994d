"""Tell a file's format from its bytes, and read it."""

import io
import re
from collections.abc import Collection
from dataclasses import replace

from scoring.messages import Message, Refused
from scoring.tables import packing
from scoring.tables.delimited import read_delimited
from scoring.tables.layout import EMPTY, Record, is_named
from scoring.tables.limits import DATASET_LIMITS, Limits
from scoring.tables.parquet import read_parquet
from scoring.tables.table import Table, tidy
from scoring.tables.workbook import read_workbook

MOST_LAYERS = 3  # a workbook in a zip in a zip


def read_table(
    data: bytes, limits: Limits = DATASET_LIMITS, expected: Collection[str] = ()
) -> Table:
    """`expected` names columns that help to find the header below a title, or the right sheet."""
    limits.check_bytes(len(data))
    table = tidy(read_any(data, limits, expected), limits)
    if not table.header:
        raise Refused(EMPTY)
    return split_cells(table, limits, expected) if is_unsplit(table, expected) else table


def read_any(data: bytes, limits: Limits, expected: Collection[str]) -> Table:
    for _ in range(MOST_LAYERS):
        if data.startswith(packing.PARQUET) and b"\0" in data[-8:]:
            return read_parquet(data, limits)
        if not data.startswith((packing.GZIP, *packing.ZIP)):
            break
        with packing.refusing_damage():
            if data.startswith(packing.GZIP):
                data = packing.gunzip(data, limits)
            elif "xl/workbook.xml" in (archive := packing.open_zip(data)).namelist():
                return read_workbook(data, archive, limits, expected)
            else:
                data = packing.unzip(archive, limits)
    else:
        raise Refused(Message("The file is packed too many times over. Send the table itself."))
    packing.survey(lambda: io.BytesIO(data), replace(limits, max_unpacked_bytes=len(data)))
    return read_delimited(data, limits, expected)


def is_unsplit(table: Table, expected: Collection[str]) -> bool:
    """A spreadsheet that expects semicolons opens a CSV as one column, and saves it so."""
    if len(table.header) != 1 or not table.n_rows:
        return False
    names = [name.strip('"') for name in re.split("[,;\t]", table.header[0])]
    return len(names) > 1 and is_named(Record(1, names), expected)


def split_cells(table: Table, limits: Limits, expected: Collection[str]) -> Table:
    text = "\n".join([table.header[0], *table.raw(0).to_pylist()])
    result = tidy(read_delimited(text.encode(), limits, expected), limits)
    notice = Message("Each row was in a single cell, so it was split into columns.")
    lines = table.lines if result.n_rows == table.n_rows else result.lines
    return replace(result, lines=lines, notices=[*table.notices, notice])
