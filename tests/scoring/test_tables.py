"""The reader on its own, as datasets and rosters use it, and its limits."""

import datetime
import io
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.tables import PREDICTION_LIMITS, read_table, write_csv
from scoring.tables.limits import MB
from tests.scoring.support import gzipped, refusal, workbook, zipped


def cells(data):
    table = read_table(data)
    return {name: table.text(name).to_pylist() for name in table.names}


def parquet(**columns):
    sink = io.BytesIO()
    pq.write_table(pa.table(columns), sink, store_schema=False)
    return sink.getvalue()


TEXT = st.text('ab1 ,;|\t"\nñ.', min_size=1, max_size=6).map(str.strip).filter(bool)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(2, 4).flatmap(lambda n: st.lists(st.tuples(*[TEXT] * n), min_size=1)))
def test_reads_back_what_it_writes(rows):
    columns = {f"c{n}": list(values) for n, values in enumerate(zip(*rows, strict=True))}
    assert cells(write_csv(columns)) == columns


def test_a_list_of_names_is_one_column():
    assert cells(b"full name\nStudent One\nStudent Two\n") == {
        "full name": ["Student One", "Student Two"]
    }


def test_blank_and_repeated_names():
    assert read_table(b",x,x\n1,2,3\n").names == ["Unnamed: 0", "x", "x.1"]


def test_write_table_with_words_for_row_names():
    assert cells(b'"x"\n"a" "cat"\n"b" "dog"\n') == {"Unnamed: 0": ["a", "b"], "x": ["cat", "dog"]}


def test_every_format_gives_the_same_cells():
    day = datetime.datetime.fromisoformat("2024-02-01")
    frame = pd.DataFrame({"id": ["007", "8"], "x": [0.1, None], "day": [day, day]})
    expected = {"id": ["007", "8"], "x": ["0.1", ""], "day": ["2024-02-01"] * 2}
    sheet = workbook([list(frame), ["007", 0.1, day], ["8", None, day]])
    for data in (frame.to_csv(index=False).encode(), frame.to_parquet(), sheet):
        assert cells(data) == expected


def test_real_numbers_in_a_workbook_are_never_in_doubt():
    table = read_table(workbook([["x", "y"], [1.234, "1.234"], [950, "950"]]))
    assert table.numbers("x").tolist() == [1.234, 950]
    np.testing.assert_equal(table.numbers("y"), [np.nan, 950])


SMALL = replace(PREDICTION_LIMITS, max_rows=10, max_columns=4, max_cells=30, max_cell_length=20)
FORMATS = {
    "CSV": lambda rows: "\n".join(map(",".join, rows)).encode(),
    "padded CSV": lambda rows: "\n".join(", ".join(f'"{c}"' for c in r) for r in rows).encode(),
    "xlsx": workbook,
    "Parquet": lambda rows: parquet(**{c[0]: c[1:] for c in zip(*rows, strict=True)}),
}


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("fits", "too_much", "phrase"),
    [
        ((10, 2, 1), (11, 2, 1), "more rows than the limit of 10"),
        ((2, 4, 1), (2, 5, 1), "more columns than the limit of 4"),
        ((10, 3, 1), (8, 4, 1), "more cells than the limit of 30"),
        ((2, 2, 20), (2, 2, 21), "longer than the limit of 20"),
    ],
)
def test_limits_are_exact(form, fits, too_much, phrase):
    def file(rows, columns, length):
        return FORMATS[form](
            [[f"c{n}" for n in range(columns)]] + [["ñ" * length] * columns] * rows
        )

    assert read_table(file(*fits), SMALL).n_rows == fits[0]
    assert phrase in refusal(read_table, file(*too_much), SMALL)


def test_limit_on_bytes():
    limits = replace(PREDICTION_LIMITS, max_bytes=MB)
    assert "limit of 1 MB" in refusal(read_table, b"1,2\n" * MB, limits)


def swollen_workbook(rows):
    source = zipfile.ZipFile(io.BytesIO(workbook([["id", "y"], [1, 2]])))
    parts = {name: source.read(name) for name in source.namelist()}
    return zipped({n: p.replace(b"</sheetData>", rows + b"</sheetData>") for n, p in parts.items()})


def repeated(unit, megabytes, head=b"id,y\n"):
    return gzipped(head) + gzipped(unit * (MB // len(unit))) * megabytes


BOMBS = {
    "bytes": (lambda: repeated(b"1," + b"0" * 200 + b"\n", 2000), "limit of 250 MB"),
    "rows": (lambda: repeated(b"1,0\n", 2000), "more rows"),
    "blank rows": (lambda: repeated(b"\r", 2000), "more rows"),
    "one line": (lambda: repeated(b"1,", 200), "more columns"),
    "wide rows": (lambda: repeated(b"0," * 5000 + b"0\n", 200), "more columns"),
    "cells": (lambda: repeated(b"0," * 999 + b"0\n", 200, b"a,b\n" * 99), "more cells"),
    "one cell": (lambda: repeated(b"9", 200), "cell is longer"),
    "long cells": (lambda: repeated(b'1,"' + b"ab " * 7000 + b'"\n', 200), "cell is longer"),
    "gzip in a zip": (lambda: zipped({"a.gz": repeated(b"1,0\n", 2000)}), "more rows"),
    "zip": (lambda: zipped({"a.csv": b"1\n" * 6_000_000}), "more rows"),
    "layers": (lambda: gzipped(gzipped(gzipped(gzipped("a,b\n1,2\n")))), "too many times"),
    "xlsx rows": (lambda: swollen_workbook(b"<row/>" * 1_100_000), "more rows"),
    "xlsx width": (lambda: swollen_workbook(b"<row>" + b"<c/>" * MB + b"</row>"), "more columns"),
    "xlsx far cell": (
        lambda: swollen_workbook(b'<row r="9"><c r="XFD9"><v>1</v></c></row>'),
        "more columns",
    ),
    "Parquet rows": (lambda: parquet(id=pa.nulls(6_000_000, pa.int8())), "more rows"),
    "Parquet dictionary": (
        lambda: parquet(id=pa.DictionaryArray.from_arrays(np.zeros(MB, np.int32), ["x" * 9000])),
        "limit of 250 MB",
    ),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_refused_before_it_is_unpacked(bomb):
    make, phrase = BOMBS[bomb]
    data = make()
    tracemalloc.start()
    try:
        assert phrase in refusal(read_table, data, PREDICTION_LIMITS)
        assert tracemalloc.get_traced_memory()[1] < 30 * MB
    finally:
        tracemalloc.stop()


def test_blank_lines_under_a_wide_header_get_no_cells():
    header = ",".join(f"c{n}" for n in range(1999)).encode()
    before = pa.default_memory_pool().total_bytes_allocated()
    table = read_table(header + b"\n" + header + b"\n" + b"\r" * 50_000, PREDICTION_LIMITS)
    assert table.n_rows == 1
    assert pa.default_memory_pool().total_bytes_allocated() - before < 30 * MB
