"""The files that each kind of run finds in its folder. Only `hidden` holds a test input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.sandbox.running import SAMPLE, TEST, TRAIN
from scoring.tables import Table, name_key, write_csv

Columns: TypeAlias = dict[str, pa.Array]
Rows: TypeAlias = NDArray[np.int64]

HELD_OUT = 0.2
MISSING = ["", "NA", "NaN", "nan", "N/A", "null"]


def plain(table: Table) -> Columns:
    """The cells as written, but with decimal points, so that any reader's defaults are right."""
    columns = {}
    for name in table.names:
        columns[name] = table.raw(name).combine_chunks()
        if any(table.style) and pc.any(pc.match_substring(columns[name], ",")).as_py():
            numbers = table.numbers(name)
            if np.array_equal(np.isnan(numbers), is_missing(columns[name])):
                columns[name] = as_text(numbers)
    return columns


def as_text(values: NDArray[np.generic]) -> pa.Array:
    return pc.cast(pa.array(values, from_pandas=True), pa.string()).fill_null("")


def is_missing(cells: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(MISSING)))


def take(columns: Columns, rows: Rows) -> Columns:
    return {name: cells.take(rows) for name, cells in columns.items()}


def count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def find(names: Sequence[str] | Mapping[str, object], wanted: str) -> str | None:
    """A column under the spelling that one file gives it."""
    if wanted in names:
        return wanted
    return next((name for name in names if name_key(name) == name_key(wanted)), None)


@dataclass(frozen=True)
class Case:
    files: dict[str, bytes]
    ids: pa.Array  # of the rows to predict
    answers: Columns  # their ids, and the labels that the training data has for them


@dataclass(frozen=True)
class Layout:
    """What a competition publishes about its files. It holds no row of the test set."""

    id_column: str
    targets: Sequence[str]
    test_names: Sequence[str]
    sample_row: Mapping[str, str]  # one valid prediction, by column
    classes: bool  # whether the target is a class, so that each must stay among the training rows

    def case(self, train: Columns, asked: Columns) -> Case:
        """Fit on `train` and predict the rows `asked`, which the program gets without labels."""
        n_rows = count(asked)
        named = find(asked, self.id_column)
        ids = asked[named] if named else None
        if ids is None or pc.count_distinct(ids).as_py() < n_rows or is_missing(ids).any():
            ids = as_text(np.arange(1, n_rows + 1))
        labels = {name: found for name in self.targets if (found := find(asked, name))}
        test = {}
        for name in self.test_names:
            found = find(asked, name)
            if find([name], self.id_column):
                test[name] = ids
            else:
                known = found and found not in labels.values()
                test[name] = asked[found] if found and known else pa.repeat("", n_rows)
        answers = {self.id_column: ids} | {name: asked[found] for name, found in labels.items()}
        return Case(self._files(train, test, ids), ids, answers)

    def hidden(self, train: Columns, test: Columns, ids: pa.Array) -> dict[str, bytes]:
        """`ids` are the solution's, for a test file that has none of its own."""
        named = find(test, self.id_column)
        return self._files(train, test, test[named] if named else ids)

    def _files(self, train: Columns, test: Columns, ids: pa.Array) -> dict[str, bytes]:
        sample = {name: pa.repeat(value, len(ids)) for name, value in self.sample_row.items()}
        return {
            TRAIN: write_csv(train),
            TEST: write_csv(test),
            SAMPLE: write_csv({self.id_column: ids} | sample),
        }

    def hold_out(self, train: Columns, most: int) -> tuple[Rows, Rows]:
        """The rows to fit on, and up to `most` to predict. Always the same, and in file order."""
        n_rows = count(train)
        order = np.random.default_rng(0).permutation(n_rows)
        target = find(train, self.targets[0])
        if target and not (missing := is_missing(train[target])).all():
            order = order[~missing[order]]
        wanted = int(np.clip(round(HELD_OUT * len(order)), 1, most))
        if target and self.classes:
            codes = pc.dictionary_encode(train[target]).indices.to_numpy()
            order = _one_of_each_first(order, codes)
        held = np.sort(order[:wanted])
        return np.setdiff1d(np.arange(n_rows), held), held


def _one_of_each_first(order: Rows, codes: Rows) -> Rows:
    """Leave out a row of each class, to train on, and move another to the front."""
    spare = np.delete(order, np.unique(codes[order], return_index=True)[1])
    first = np.unique(codes[spare], return_index=True)[1]
    return np.concatenate([spare[first], np.delete(spare, first)]) if len(spare) else order
