"""Ways to tell which test row a row of a published table is: by id, by place, by features."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.answer_key import AnswerKey
from scoring.datasets.columns import Column, Ints, recode
from scoring.datasets.files import Sample
from scoring.datasets.identifiers import named_like_id
from scoring.solution.columns import named
from scoring.tables import Table, name_key

NARROW = 6
MOST_ID_COLUMNS = 8


@dataclass(frozen=True)
class Match:
    """Row `rows[i]` of a table is row `key_rows[i]` of the solution. `through` columns told so."""

    rows: Ints
    key_rows: Ints
    through: tuple[str, ...] = ()


@dataclass(frozen=True)
class Overlap:
    """The test rows whose features occur in another table; `unique` where they occur once."""

    count: int
    unique: Match


def id_matches(key: AnswerKey, table: Table) -> Iterator[Match]:
    """One for each column that holds some of the solution's ids, the likeliest column first."""
    own = named(table.names, key.id_column)
    names = [own] if own else []
    names += [name for name in table.names if named_like_id(name)]
    names += table.names if len(table.names) <= NARROW else table.names[:1]
    for name in list(dict.fromkeys(names))[:MOST_ID_COLUMNS]:
        found = key.index.find(table.raw(name))
        rows = np.flatnonzero(found >= 0)
        first = rows[np.sort(np.unique(found[rows], return_index=True)[1])]
        if len(rows) and 2 * len(first) >= len(rows):
            yield Match(first, found[first], (name,))
            if len(first) < len(rows):  # training and test rows stacked, each numbered from 0
                last = rows[::-1][np.unique(found[rows][::-1], return_index=True)[1]]
                yield Match(last, found[last], (name,))


@dataclass(frozen=True)
class Inputs:
    """The published test table: the rows that students predict."""

    sample: Sample
    match: Match
    key: AnswerKey

    @cached_property
    def features(self) -> list[str]:
        answers = {*self.key.target_columns, *self.key.prediction_columns, "usage"}
        skipped = {name_key(name) for name in (*answers, *self.match.through)}
        table = self.sample.table
        return [
            name
            for name in table.names
            if name_key(name) not in skipped
            and not (named_like_id(name) and Column(table, name).is_unique)
        ]

    def shared(self, table: Table) -> dict[str, str]:
        """The other table's name for each feature that it has too."""
        theirs = {name_key(name): name for name in table.names}
        return {name: theirs[name_key(name)] for name in self.features if name_key(name) in theirs}

    def contradicts(self, table: Table, match: Match) -> bool:
        """Whether the matched rows have other features than the test's, so are other rows."""
        place = np.full(self.key.n_rows, -1)
        place[self.match.key_rows] = self.match.rows
        known = np.flatnonzero(place[match.key_rows] >= 0)[:200]
        shared = list(self.shared(table).items())[:200]
        if not len(known) or not shared:
            return False
        own = take(self.sample.table, place[match.key_rows[known]], [name for name, _ in shared])
        other = take(table, match.rows[known], [name for _, name in shared])
        differences = np.zeros(len(known))
        for name, theirs in shared:
            values = _values(Column(own, name), Column(other, theirs))
            differences += values[: len(known)] != values[len(known) :]
        return bool((differences > 0.1 * min(len(shared), 50)).mean() > 0.5)

    def overlap(self, table: Table) -> Overlap | None:
        """None unless the table has most of the features."""
        shared = self.shared(table)
        if not shared or len(shared) < 0.8 * len(self.features):
            return None
        own = self.sample.table
        prints = np.zeros(own.n_rows + table.n_rows, dtype=np.uint64)
        for name, theirs in shared.items():
            prints = _mix(prints, _values(Column(own, name), Column(table, theirs)))
        codes = recode(prints)
        tested, others = codes[: own.n_rows][self.match.rows], codes[own.n_rows :]
        counts = np.bincount(others, minlength=len(codes))
        place = np.zeros(len(codes), dtype=np.int64)
        place[others] = np.arange(len(others))
        once = counts[tested] == 1
        unique = Match(place[tested[once]], self.match.key_rows[once], tuple(shared.values()))
        return Overlap(int((counts[tested] > 0).sum()), unique)


def take(table: Table, rows: Ints, names: list[str]) -> Table:
    cells = [table.raw(name).take(rows) for name in names]
    return Table(names, cells, range(len(rows)), style=table.style)


def _values(first: Column, second: Column) -> Ints:
    """One integer for each cell of both columns, equal where the values are, however written."""
    if first.stray.any() or second.stray.any():
        text = pc.utf8_lower(pa.concat_arrays([first.text, second.text]))
        values = np.array(pc.dictionary_encode(text).indices, dtype=np.int64)
    else:
        # Programs differ in the last digits they write, so those are dropped.
        fractions, exponents = np.frexp(np.nan_to_num(np.append(first.numbers, second.numbers)))
        values = np.round(fractions * 2**40).astype(np.int64) * 4096 + exponents
    values[np.append(first.missing, second.missing)] = -(2**62)
    return values


def _mix(prints: np.ndarray, values: Ints) -> np.ndarray:
    mixed = (prints ^ values.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return np.asarray(mixed ^ (mixed >> np.uint64(32)))
