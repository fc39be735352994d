"""Turn a file's prediction columns into what the metric takes."""

import numpy as np

from scoring import classes, lists
from scoring.answer_key import AnswerKey
from scoring.messages import Message
from scoring.metrics.base import GRADED, LARGEST, Array, Floats
from scoring.predictions import faults
from scoring.predictions.columns import Chosen
from scoring.tables import Table
from scoring.tables.numbers import matches

MOST_COLUMNS_REPORTED = 3


def read_numbers(table: Table, place: int, key: AnswerKey, errors: list[Message]) -> Array:
    values = table.numbers(place)
    usable = np.abs(values) <= LARGEST
    if not usable.all():
        errors += faults.in_numbers(table, place, values, key)
    if (domain := key.metric.domain) and (outside := domain.outside(values) & usable).any():
        errors.append(
            Message(
                "Some predictions in “%(name)s” are out of range: %(values)s (%(count)s in all; "
                "lines %(lines)s). %(rule)s",
                {"rule": domain.rule, **faults.where(table, place, outside)},
            )
        )
    return values


def read_labels(table: Table, place: int, key: AnswerKey, errors: list[Message]) -> Array:
    codes = classes.encode(table.raw(place), key.label_codes.code, classes.MOST_CLASSES * 5)
    if codes.min() < 0:
        errors += faults.in_labels(table, place, codes < 0, key)
    return codes


def read_clusters(table: Table, place: int, key: AnswerKey, errors: list[Message]) -> Array:
    errors += faults.in_clusters(table, place, key)
    return np.zeros(table.n_rows) if errors else classes.groups(table.raw(place))


def read_lists(table: Table, place: int, key: AnswerKey, errors: list[Message]) -> Array:
    text = table.text(place)
    empty = matches(text, r"^(NA|(?i:nan))?$")
    errors += faults.gaps(table, place, empty, key)
    if (printed := matches(text, lists.PUNCTUATION)).any():
        errors.append(
            Message(
                "Some lists in “%(name)s” have brackets, quotes or commas: %(values)s (%(count)s "
                "in all; lines %(lines)s). Put only spaces between the items: "
                '" ".join(map(str, items)) in Python, or paste(items, collapse = " ") in R.',
                faults.where(table, place, printed),
            )
        )
    if errors:
        return np.zeros(table.n_rows)
    return lists.matrix(lists.split(text, key.settings.k), key.items)


READERS = {
    "labels": read_labels,
    "actions": read_labels,
    "clusters": read_clusters,
    "rankings": read_lists,
}


def check_sums(table: Table, place: int, columns: list[Floats], errors: list[Message]) -> None:
    """Rounding to three decimals is allowed for, but not a steady excess, which would pay."""
    excess = sum(columns, np.full(table.n_rows, -1.0))
    slack = min(0.0005 * len(columns), 0.02) + 1e-9
    bad = np.abs(excess) > slack
    if not bad.any() and excess.mean() > 1e-4 + slack / np.sqrt(len(excess)):
        bad = excess > 1e-4
    if bad.any():
        errors.append(
            Message(
                "The probabilities of a row must add up to 1, but some rows' do not (%(count)s in "
                "all; lines %(lines)s; the first adds up to %(sum)s). Do not round them, and "
                "divide each row by its sum: p / p.sum(axis=1, keepdims=True) in NumPy, or "
                "p / rowSums(p) in R.",
                {"sum": f"{1 + excess[bad.argmax()]:.6g}", **table.where(place, bad)},
            )
        )


def read_values(
    table: Table, chosen: Chosen, key: AnswerKey, errors: list[Message], notices: list[Message]
) -> list[Array]:
    """An array for each prediction column, in the file's order of rows."""
    read = READERS.get(key.metric.takes, read_numbers)
    columns: list[Array] = []
    faulty = 0
    for place in chosen.positions:
        found: list[Message] = []
        columns.append(read(table, place, key, found))
        errors += found
        if (faulty := faulty + bool(found)) == MOST_COLUMNS_REPORTED:
            break
    if faulty:
        return []
    if chosen.per_class and key.metric.takes == "probabilities":
        check_sums(table, chosen.positions[0], columns, errors)
    if key.metric.takes in GRADED and all(is_hard(column) for column in columns):
        notices.append(
            Message(
                "Every prediction is 0 or 1. This metric is meant for probabilities, which "
                "usually score better: model.predict_proba(X) in Python, or predict(model, test, "
                'type = "response") in R.'
            )
        )
    if chosen.per_class and len(columns) == 2:
        return [columns[key.settings.positive]]
    return columns


def is_hard(values: Floats) -> bool:
    return all(((part == 0) | (part == 1)).all() for part in (values[:32], values))
