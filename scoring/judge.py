"""From the bytes of a prediction file to its scores, or to the reasons why it has none."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from scoring.answer_key import AnswerKey, training_key
from scoring.messages import Message, Refused
from scoring.metrics.base import Array
from scoring.predictions.columns import choose
from scoring.predictions.rows import Located, locate, match_rows
from scoring.predictions.values import read_values
from scoring.tables import PREDICTION_LIMITS, Table, read_table

__all__ = ["Predictions", "Verdict", "align", "judge", "read_predictions", "training_key"]


class Predictions(NamedTuple):
    values: Array  # in the order of the key's rows
    notices: list[Message]


@dataclass(frozen=True, eq=False)
class Verdict:
    """A score is None where the metric is not defined, or the split has no rows."""

    status: Literal["scored", "rejected"]
    public: float | None = None
    private: float | None = None
    secondary_public: dict[str, float | None] = field(default_factory=dict)
    secondary_private: dict[str, float | None] = field(default_factory=dict)
    notices: list[Message] = field(default_factory=list)
    errors: list[Message] = field(default_factory=list)
    predictions: Array | None = field(default=None, repr=False)


def open_file(key: AnswerKey, data: bytes) -> Located:
    return locate(read_table(data, PREDICTION_LIMITS, (key.id_column, *key.target_columns)), key)


def read_predictions(key: AnswerKey, data: bytes) -> Predictions:
    """Raises Refused, with the faults of the ids and of the values together."""
    located = open_file(key, data)
    errors: list[Message] = []
    notices = list(located.table.notices)
    order = match_rows(located, key, errors)
    try:
        chosen = choose(located, key, notices)
    except Refused as refusal:
        raise Refused(*errors, *refusal.messages) from None
    columns = read_values(located.table, chosen, key, errors, notices)
    if errors:
        raise Refused(*errors)
    values = columns[0] if len(columns) == 1 else np.column_stack(columns)
    return Predictions(values if order is None else values.take(order, axis=0), notices)


def judge(key: AnswerKey, data: bytes) -> Verdict:
    try:
        values, notices = read_predictions(key, data)
    except Refused as refusal:
        return Verdict("rejected", errors=refusal.messages)
    public, *more_public = key.scores(values, private=False)
    private, *more_private = key.scores(values, private=True)
    names = [metric.name for metric in key.secondary]
    return Verdict(
        "scored",
        public,
        private,
        dict(zip(names, more_public, strict=True)),
        dict(zip(names, more_private, strict=True)),
        notices,
        predictions=values,
    )


def align(key: AnswerKey, data: bytes) -> Table:
    """The file's rows in the key's order, under the key's own ids. Only the ids are checked."""
    located = open_file(key, data)
    errors: list[Message] = []
    order = match_rows(located, key, errors)
    if errors or located.id_position is None:
        raise Refused(*errors)
    table = located.table if order is None else located.table.take(order)
    header, columns, notices = list(table.header), list(table.columns), list(table.notices)
    header[located.id_position] = key.id_column
    columns[located.id_position] = pa.chunked_array([key.ids])
    if located.headerless and len(header) == 2 and len(key.target_columns) == 1:
        header[1 - located.id_position] = key.target_columns[0]
    return replace(table, header=header, columns=columns, notices=notices)
