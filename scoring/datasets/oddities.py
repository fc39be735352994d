"""What in a labelled table is probably a slip, to tell the instructor while splitting it."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.classes import meaning
from scoring.datasets.assignment import TRAIN
from scoring.datasets.columns import Column, Flags, Ints, listing
from scoring.datasets.description import mostly_numbers
from scoring.messages import Message


def total_row(target: Column) -> Flags:
    """The last row, if its target is the sum of the others, as under a spreadsheet's table."""
    found = np.zeros(len(target.text), dtype=bool)
    if target.is_quantity and len(filled := np.flatnonzero(~target.missing)) > 10:
        others, last = target.numbers[filled[:-1]], target.numbers[filled[-1]]
        found[filled[-1]] = abs(last) > np.abs(others).max() and np.isclose(last, others.sum())
    return found


def stray_notices(column: Column) -> list[Message]:
    if not column.stray.any() or not mostly_numbers(column):
        return []
    message = Message(
        "The column “%(name)s” holds numbers, but some cells are not plain numbers (“%(value)s”; "
        "lines %(lines)s). They are published as written, so students will read it as text.",
        {
            "name": column.name,
            "value": column.first(column.stray),
            "lines": column.lines(column.stray),
        },
    )
    return [message]


def spelling_notices(target: Column) -> list[Message]:
    if target.is_numeric:
        return []
    names = pc.unique(target.text.filter(pa.array(~target.missing))).to_pylist()
    counts = Counter(map(meaning, names))
    if not (alike := [name for name in names if counts[meaning(name)] > 1]):
        return []
    message = Message(
        "These classes differ only in capitals or spacing, and count as different: %(classes)s. If "
        "they are one class, spell it one way.",
        {"classes": listing(alike)},
    )
    return [message]


def class_notices(target: Column, parts: Ints) -> list[Message]:
    if target.is_quantity:
        return []
    trained = np.isin(target.codes, target.codes[parts == TRAIN])
    tested = np.isin(target.codes, target.codes[parts > TRAIN])

    def classes(rows: Flags) -> dict[str, str]:
        names = pc.unique(target.text.filter(pa.array(rows))).to_pylist()
        return {"classes": listing(names), "lines": target.lines(rows)}

    notices = []
    if (trained & ~tested).any():
        notices.append(
            Message(
                "These classes are in the training file only, so they are never scored: "
                "%(classes)s (lines %(lines)s). If one is a misspelling, correct it.",
                classes(trained & ~tested),
            )
        )
    if (tested & ~trained).any():
        notices.append(
            Message(
                "These classes have no training rows, so nobody can learn them: %(classes)s "
                "(lines %(lines)s). A stratified split avoids this.",
                classes(tested & ~trained),
            )
        )
    return notices
