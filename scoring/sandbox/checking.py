"""Judges what a program predicted for rows that are not the test set's."""

from dataclasses import dataclass, replace

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.ids import Ids
from scoring.judge import Verdict, align, judge, read_predictions, training_key
from scoring.messages import Refused
from scoring.metrics.base import Array
from scoring.sandbox.cases import Case, plain
from scoring.sandbox.custom import Scorer
from scoring.sandbox.running import SAMPLE
from scoring.tables import write_csv


def key_for(key: AnswerKey, case: Case) -> AnswerKey:
    """Reads predictions for the case's rows. It holds no label, hidden or not."""
    nothing = np.zeros(len(case.ids), dtype=bool)
    return replace(
        key,
        index=Ids.of(case.ids),
        truth=np.zeros((len(case.ids), *key.truth.shape[1:]), key.truth.dtype),
        target_text=(),
        items={},
        public=~nothing,
        private=nothing,
        weights=None,
        groups=None,
    )


def check(key: AnswerKey, case: Case, output: bytes, scorer: Scorer | None = None) -> Verdict:
    """All of the verdict may be shown. It has a score if the training data has the labels."""
    try:
        if scorer:
            return _check_custom(key_for(key, case), case, output, scorer)
        try:
            labelled = training_key(key, write_csv(case.answers))
        except Refused:  # as in clustering
            return Verdict("scored", notices=read_predictions(key_for(key, case), output).notices)
        return judge(labelled, output)
    except Refused as refusal:
        return Verdict("rejected", errors=refusal.messages)


def _check_custom(key: AnswerKey, case: Case, output: bytes, scorer: Scorer) -> Verdict:
    table = align(key, output)
    if not set(key.target_columns) <= set(case.answers):
        return Verdict("scored", notices=table.notices)
    answers = case.answers | {key.id_column: key.ids}
    measured = scorer.measure(answers, plain(table), key.id_column)
    if measured.score is None:
        # A metric that cannot score even the sample on these rows says nothing of the program.
        sample = plain(align(key, case.files[SAMPLE]))
        if scorer.measure(answers, sample, key.id_column).score is not None:
            return Verdict("rejected", errors=[measured.for_students])
    return Verdict("scored", measured.score, notices=table.notices)


@dataclass(frozen=True)
class Agreement:
    rows: int
    same_rows: int
    largest_difference: float | None  # where the predictions are numbers


def agreement(key: AnswerKey, first: bytes, second: bytes) -> Agreement:
    """How closely two prediction files match. Numbers are the same to five significant digits."""
    if key.target_text:  # lists of items, or whatever a custom metric takes
        ours, theirs = (_cells(key, data) for data in (first, second))
        if ours.shape != theirs.shape:
            return Agreement(key.n_rows, 0, None)
    else:
        ours, theirs = (read_predictions(key, data).values for data in (first, second))
    ours, theirs = ours.reshape(key.n_rows, -1), theirs.reshape(key.n_rows, -1)
    if ours.dtype.kind == theirs.dtype.kind == "f":
        same = np.isclose(ours, theirs, rtol=1e-5, atol=1e-9)
        largest = float(np.abs(ours - theirs).max())
    else:
        same, largest = ours == theirs, None
    return Agreement(key.n_rows, int(same.all(axis=1).sum()), largest)


def _cells(key: AnswerKey, data: bytes) -> Array:
    table = align(key, data)
    names = sorted(set(table.names) - {key.id_column}, key=str.casefold) or [key.id_column]
    numbers = np.column_stack([table.numbers(name) for name in names])
    if np.isfinite(numbers).all():
        return numbers
    return np.column_stack([np.asarray(table.text(name)) for name in names])
