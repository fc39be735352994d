"""The target's columns in a published table."""

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.classes import Classes
from scoring.datasets.columns import Column, Ints
from scoring.messages import Refused
from scoring.solution.columns import named
from scoring.tables import Table, read_table


def label_columns(key: AnswerKey, table: Table) -> list[Column]:
    """All of the key's targets, or none."""
    names = [named(table.names, target) for target in key.target_columns]
    return [Column(table, name) for name in names if name] if all(names) else []


def training_labels(key: AnswerKey, train: bytes | None) -> list[Column]:
    """None if the training data is no table, as a zip of images is not, or lacks the target."""
    try:
        table = read_table(train or b"", expected=(key.id_column, *key.target_columns))
    except Refused:
        return []
    return label_columns(key, table) if table.n_rows else []


def class_counts(key: AnswerKey, column: Column) -> Ints:
    codes = Classes(key.classes).codes(column.table.raw(column.name))
    return np.bincount(codes[codes >= 0], minlength=len(key.classes))
