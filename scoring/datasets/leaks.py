"""Search one published table for the hidden labels and for the test rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.answer_key import AnswerKey
from scoring.datasets.columns import Column, Ints, flags, recode, text_codes, text_column
from scoring.datasets.copies import Likeness, Target, likeness
from scoring.datasets.files import Sample
from scoring.datasets.findings import Finding
from scoring.datasets.labels import label_columns
from scoring.datasets.matching import Inputs, Match, id_matches, take
from scoring.messages import Message
from scoring.metrics.base import Array
from scoring.solution.columns import named
from scoring.tables import name_key

MOST_ROWS = 4000
MOST_TARGETS = 20
MOST_PAIRS = 3000


@dataclass(frozen=True)
class Leak:
    likeness: Likeness
    column: str
    target: str


def hidden_targets(key: AnswerKey) -> list[Target]:
    if key.metric.takes == "rankings":
        texts = key.target_text[0]
        return [Target(key.target_columns[0], text_codes(texts), text=texts)]
    columns = key.truth.reshape(key.n_rows, -1).T[:MOST_TARGETS]
    return [_target(key, *pair) for pair in zip(key.target_columns, columns, strict=False)]


def _target(key: AnswerKey, name: str, values: Array) -> Target:
    if key.metric.takes == "numbers":
        return Target(name, recode(values), numbers=values)
    if key.metric.takes != "custom":
        return Target(
            name, recode(values), text=pa.array(key.classes).take(values) if key.classes else None
        )
    column = text_column(name, pa.array(values, pa.string()))
    if column.is_quantity:
        return Target(name, column.codes, numbers=np.nan_to_num(column.numbers))
    return Target(name, column.codes, text=column.text)


class Search:
    def __init__(self, key: AnswerKey, inputs: Inputs | None) -> None:
        self.key = key
        self.inputs = inputs
        self.targets = hidden_targets(key)

    def findings(self, sample: Sample) -> list[Finding]:
        is_test = self.inputs is not None and self.inputs.sample.name == sample.name
        by_id = list(id_matches(self.key, sample.table))
        if self._is_solution(sample, by_id):
            message = Message(
                "“%(file)s” looks like the solution: it has the test ids and their Usage. Remove "
                "it from the data that students get.",
                {"file": sample.name},
            )
            return [Finding("block", message, sample.file)]
        matches = [
            match
            for match in (*by_id, *self._by_place(sample))
            if is_test or not (self.inputs and self.inputs.contradicts(sample.table, match))
        ]
        leak = self._worst(sample, matches)
        found = [_leak_finding(sample, leak, is_test)] if leak else []
        if is_test or (found and found[0].level == "block"):
            return found
        return found + self._overlap(sample)

    def _is_solution(self, sample: Sample, by_id: list[Match]) -> bool:
        usage = named(sample.table.names, "Usage")
        if not (usage and by_id and label_columns(self.key, sample.table)):
            return False
        match = by_id[0]
        private = flags(pc.equal(pc.utf8_lower(sample.table.text(usage)), "private"))[match.rows]
        same = private.any() and (private == self.key.private[match.key_rows]).all()
        # A sample submission made by blanking the solution's target keeps its Usage.
        return bool(same) and any(
            column.n_distinct > 1 for column in label_columns(self.key, sample.table)
        )

    def _by_place(self, sample: Sample) -> Iterator[Match]:
        """A bare list of labels, in the order of the solution or of the test file."""
        n_rows = self.key.n_rows
        # Without a header, the first label is taken for one.
        for skipped in (0, 1):
            if sample.whole and not sample.is_listing and sample.table.n_rows + skipped == n_rows:
                rows = np.arange(n_rows - skipped)
                yield Match(rows, rows + skipped)
                order = self.inputs.match.key_rows if self.inputs else rows
                if len(order) == n_rows and (np.diff(order) != 1).any():
                    yield Match(rows, order[skipped:])

    def _overlap(self, sample: Sample) -> list[Finding]:
        if self.inputs is None or not (overlap := self.inputs.overlap(sample.table)):
            return []
        n_tested = len(self.inputs.match.rows)
        values: dict[str, str | int] = {"file": sample.name, "count": overlap.count, "of": n_tested}
        # Few distinct feature rows repeat by chance, but then at most 37% of them occur just once.
        wholesale = len(overlap.unique.rows) > 0.5 * n_tested * sample.fraction
        leak = self._worst(sample, [overlap.unique])
        copied = leak is not None and leak.likeness >= Likeness.RESCALED
        if wholesale and copied:
            message = Message(
                "“%(file)s” holds %(count)s of the %(of)s test rows together with their target. "
                "Remove those rows, or the file, from the data that students get.",
                values,
            )
            return [Finding("block", message, sample.file)]
        if overlap.count and (copied or label_columns(self.key, sample.table)):
            message = Message(
                "%(count)s of the %(of)s test rows have the same features as a labelled row of "
                "“%(file)s”. If they are duplicates, remove them: memorising them pays off.",
                values,
            )
            return [Finding("warn", message, sample.file)]
        return []

    def _worst(self, sample: Sample, matches: list[Match]) -> Leak | None:
        leaks = (leak for match in matches for leak in self._leaks(sample, match))
        return max(leaks, key=lambda leak: leak.likeness, default=None)

    def _leaks(self, sample: Sample, match: Match) -> Iterator[Leak]:
        names = [name for name in sample.table.names if name not in match.through]
        pairs = self._pairs(names)
        # One board's labels are enough, and a column may hold only those.
        for board in (self.key.public | self.key.private, self.key.private, self.key.public):
            chosen = _spread(np.flatnonzero(board[match.key_rows]))
            if not len(chosen):
                continue
            table = take(sample.table, match.rows[chosen], list(pairs))
            for name, targets in pairs.items():
                column = Column(table, name)
                for target in targets:
                    same_name = name_key(name) == name_key(target.name)
                    if found := likeness(column, target, match.key_rows[chosen], same_name):
                        yield Leak(found, name, target.name)
            if len(pairs) > 50:
                break

    def _pairs(self, names: list[str]) -> dict[str, list[Target]]:
        """The targets to hold against each column. In a very wide table, labels sit at an end."""
        most = MOST_PAIRS // len(self.targets) // 2
        own = {name_key(target.name) for target in self.targets}
        own_named = [name for name in names if name_key(name) in own]
        pairs = dict.fromkeys([*own_named, *names[:most], *names[-most:]], self.targets)
        if self.key.truth.ndim == 1 and len(self.key.prediction_columns) > 2:
            classes = {name_key(name): code for code, name in enumerate(self.key.classes)}
            for name in names:  # the solution as one column of 0 and 1 for each class
                if (code := classes.get(name_key(name))) is not None:
                    indicator = Target(self.targets[0].name, recode(self.key.truth == code))
                    pairs[name] = [*self.targets, indicator]
        return pairs


def _spread(rows: Ints) -> Ints:
    return rows[:: len(rows) // MOST_ROWS + 1]


def _leak_finding(sample: Sample, leak: Leak, is_test: bool) -> Finding:
    values = {"file": sample.name, "column": leak.column, "target": leak.target}
    if sample.is_listing:
        if leak.likeness == Likeness.COPY:
            message = Message(
                "In “%(file)s” the test files sit in folders that give “%(target)s” away. Put "
                "them all in one folder.",
                values,
            )
            return Finding("block", message, sample.file)
    # In the test file, a perfect predictor may be the point of the exercise.
    elif leak.likeness >= (Likeness.COPY if is_test else Likeness.RESCALED):
        message = Message(
            "The column “%(column)s” of “%(file)s” is a copy of the hidden target “%(target)s”. "
            "Remove the column, or the file, from the data that students get.",
            values,
        )
        return Finding("block", message, sample.file)
    message = Message(
        "The column “%(column)s” of “%(file)s” all but gives away the hidden target “%(target)s”. "
        "If it was derived from the target, remove it.",
        values,
    )
    return Finding("warn", message, sample.file)
