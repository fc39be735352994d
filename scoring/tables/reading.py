"""Tell a file's format from its bytes, and read it."""

import io
from collections.abc import Collection
from dataclasses import replace

from scoring.messages import Message, Refused
from scoring.tables import packing
from scoring.tables.delimited import read_delimited
from scoring.tables.layout import EMPTY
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
    return table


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
    n_lines = packing.survey(
        lambda: io.BytesIO(data), replace(limits, max_unpacked_bytes=len(data))
    )
    return read_delimited(data, n_lines, limits, expected)
