"""The true values of a solution, in the form that its metric takes."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring import classes as labels
from scoring import lists
from scoring.classes import BINARY, MOST_CLASSES, Classes, meaning, spelling
from scoring.messages import Message, Refused
from scoring.metrics.base import LARGEST, Array, Metric
from scoring.tables import Table, listing
from scoring.tables.numbers import matches
from scoring.tables.table import is_blank

Mask = NDArray[np.bool_]


def find_classes(
    table: Table, targets: Sequence[str], scored: Mask, known: Sequence[str]
) -> tuple[str, ...]:
    if len(targets) > 1:
        return BINARY.names
    cells = table.raw(targets[0]).filter(scored)
    if pc.count_distinct(cells).as_py() > MOST_CLASSES:
        raise not_classes(targets[0])
    own, others = set(labels.distinct(cells)) - {""}, {spelling(name) for name in known} - {""}
    # The training data may spell a class differently: TRUE there and True here.
    respelled = {meaning(name) for name in own - others}
    found = own | {name for name in others if meaning(name) not in respelled}
    gaps = {name for name in found if name.casefold() in ("na", "nan", "<na>", "#n/a")}
    if len(found - gaps) > 1 and labels.are_numbers(found - gaps):
        found -= gaps  # among numbers, NA is a missing value
    numbers = [value for value in map(meaning, found) if isinstance(value, Decimal)]
    if sum(value != value.to_integral_value() for value in numbers) > 20:
        raise not_classes(targets[0])
    if found in ({"0"}, {"1"}):
        return BINARY.names
    if len(found) == 1:
        raise Refused(
            Message(
                "Every row of “%(name)s” has the same class, so there is nothing to predict.",
                {"name": targets[0]},
            )
        )
    return labels.in_order(found)


def not_classes(name: str) -> Refused:
    return Refused(
        Message(
            "The column “%(name)s” has too many different values to be classes. For a quantity, "
            "choose a regression metric such as rmse.",
            {"name": name},
        )
    )


def find_items(table: Table, target: str) -> dict[str, int]:
    items = set(labels.distinct(lists.split(table.text(target), lists.LONGEST).items))
    codes: dict[str, int] = {}
    for item in sorted(items):
        if lists.item_key(item) in codes:
            raise Refused(
                Message(
                    "The item “%(item)s” is also written with other capitals. Spell it one way, "
                    "or give the items names that differ by more than capitals.",
                    {"item": listing([item])},
                )
            )
        codes[lists.item_key(item)] = len(codes)
    return codes


def read_numbers(
    table: Table, name: str, scored: Mask, metrics: Sequence[Metric], errors: list[Message]
) -> Array:
    values = np.where(scored, table.numbers(name), 1.0)
    if (bad := ~(np.abs(values) <= LARGEST) & ~is_blank(table.raw(name))).any():
        errors.append(
            Message(
                "The metric needs numbers, but “%(name)s” has values that are not plain, finite "
                "numbers: %(values)s (%(count)s in all; lines %(lines)s). Write them without "
                "units or thousands separators, remove the column if it is not a target, or "
                "choose a classification metric.",
                {"name": name, **table.where(name, bad)},
            )
        )
    for metric in metrics:
        if metric.truth_domain and (outside := metric.truth_domain.outside(values)).any():
            errors.append(
                Message(
                    "%(metric)s is not defined for some values of “%(name)s”: %(values)s "
                    "(%(count)s in all; lines %(lines)s). %(rule)s",
                    {
                        "metric": metric.name,
                        "name": name,
                        "rule": metric.truth_domain.rule,
                        **table.where(name, outside),
                    },
                )
            )
    return values


def read_classes(
    table: Table, name: str, scored: Mask, classes: Classes, errors: list[Message]
) -> Array:
    codes = np.where(scored, classes.codes(table.raw(name)), 0)
    if (codes < 0).any() and (bad := (codes < 0) & ~is_blank(table.raw(name))).any():
        errors.append(
            Message(
                "The column “%(name)s” should hold only %(classes)s, but it has %(values)s "
                "(%(count)s in all; lines %(lines)s). Correct those rows, or remove the column "
                "if it is not a target.",
                {"name": name, "classes": listing(classes.names, 10), **table.where(name, bad)},
            )
        )
    return codes


def read_lists(table: Table, name: str, items: Mapping[str, int], errors: list[Message]) -> Array:
    text = table.text(name)
    found = lists.split(text, lists.LONGEST + 1)
    if (bad := matches(text, lists.PUNCTUATION) | (found.lengths > lists.LONGEST)).any():
        raise Refused(
            *errors,
            Message(
                "Each row of “%(name)s” should list up to %(limit)s items with only spaces "
                "between them, but some have %(values)s (%(count)s in all; lines %(lines)s).",
                {"name": name, "limit": lists.LONGEST, **table.where(name, bad)},
            ),
        )
    codes = np.sort(lists.matrix(found, items), axis=1)
    codes[:, 1:][codes[:, 1:] == codes[:, :-1]] = -1  # an item that is listed twice counts once
    return codes


def read_truth(
    table: Table,
    targets: Sequence[str],
    scored: Mask,
    metrics: Sequence[Metric],
    classes: Sequence[str],
    items: Mapping[str, int],
    errors: list[Message],
) -> Array:
    """Rows that are not scored get a harmless value, whatever the file has there."""
    takes, columns, before = metrics[0].takes, [], len(errors)
    for name in targets:
        if takes != "custom" and (blank := is_blank(table.raw(name)) & scored).any():
            errors.append(
                Message(
                    "Some rows have no value in “%(name)s” (%(count)s in all; lines %(lines)s). "
                    "Fill them in, or give them the Usage Ignored.",
                    {"name": name, **table.where(name, blank)},
                )
            )
        if takes == "numbers":
            columns.append(read_numbers(table, name, scored, metrics, errors))
        elif takes == "rankings":
            columns.append(read_lists(table, name, items, errors))
        elif takes == "clusters":
            columns.append(labels.groups(table.raw(name)))
        elif takes == "custom":
            columns.append(table.text(name).to_numpy(zero_copy_only=False))
        else:
            columns.append(read_classes(table, name, scored, Classes(classes), errors))
    if len(targets) > 1 and len(errors) > before:
        errors.append(
            Message(
                "Every column but the id, Usage, Weight and Group is a target: here %(names)s.",
                {"names": listing(targets, 10)},
            )
        )
    return columns[0] if len(columns) == 1 else np.column_stack(columns)
