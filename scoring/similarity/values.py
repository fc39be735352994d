"""A prediction file as the copy check sees it: a row of values for each scored id."""

from typing import Literal

import numpy as np
import pandas as pd

from scoring.answer_key import AnswerKey
from scoring.judge import align, read_predictions
from scoring.metrics.base import Array

# Only the order of "scores" counts, so a copy of them can be shifted or stretched for free.
Kind = Literal["numbers", "scores", "labels"]


def kind_of(key: AnswerKey) -> Kind:
    takes = key.metric.takes
    if takes == "custom":
        cells = key.target_text[0].filter(key.public).to_pandas()
        return "numbers" if pd.to_numeric(cells, errors="coerce").notna().all() else "labels"
    if takes == "scores":
        return "scores"
    return "numbers" if takes in ("numbers", "probabilities") else "labels"


def comparable(key: AnswerKey, kind: Kind, data: bytes) -> Array:
    """In the key's order, whatever the file's order and format were. Raises Refused."""
    custom = key.metric.takes == "custom"
    values = _any_columns(key, kind, data) if custom else read_predictions(key, data).values
    if not (scored := key.public | key.private).all():
        values = values[scored]
    if key.metric.takes == "clusters":
        # A cluster's name means nothing, so each is named after its first row.
        _, firsts, groups = np.unique(values, return_index=True, return_inverse=True)
        values = firsts[groups]
    return values.reshape(len(values), -1)


def right_answers(key: AnswerKey) -> Array | None:
    """Labels on which two teams agree because both are right are no evidence."""
    if key.metric.takes != "labels":
        return None
    truth = key.truth[key.public | key.private]
    return truth.reshape(len(truth), -1)


def _any_columns(key: AnswerKey, kind: Kind, data: bytes) -> Array:
    table = align(key, data)
    places = [place for place, name in enumerate(table.header) if name != key.id_column]
    places.sort(key=lambda place: table.header[place])
    columns: list[Array]
    if kind == "labels":
        texts = (table.text(place).to_numpy(zero_copy_only=False) for place in places)
        columns = [pd.util.hash_array(cells) % 2**24 for cells in texts]
    else:
        columns = [np.nan_to_num(table.numbers(place), posinf=0, neginf=0) for place in places]
    return np.column_stack(columns or [np.zeros(table.n_rows)])
