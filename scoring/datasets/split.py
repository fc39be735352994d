"""One labelled table becomes a training file, a test file and a solution."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.datasets import assignment, identifiers, oddities
from scoring.datasets.assignment import PRIVATE, PUBLIC, TRAIN
from scoring.datasets.columns import Column, Flags, Ints, listing, recode
from scoring.datasets.dates import time_order
from scoring.datasets.description import target_column
from scoring.datasets.usage import check_share, usage_column
from scoring.messages import Message, Refused
from scoring.tables import Table, write_csv

RESERVED = ("id", "usage", "weight", "group")
MIN_ROWS = 10


@dataclass(frozen=True)
class SplitPlan:
    """`column` holds the groups or the times. Keep `seed` from students: it replays the split."""

    target: str
    seed: int
    method: Literal["random", "stratified", "group", "time"] = "random"
    column: str | None = None
    test_share: float = 0.3
    public_share: float = 0.5
    drop: tuple[str, ...] = ()


@dataclass(frozen=True)
class Split:
    train: bytes
    test: bytes
    solution: bytes
    id_column: str
    notices: list[Message]


def split_table(table: Table, plan: SplitPlan) -> Split:
    """Every file is shuffled and numbered afresh, so neither ids nor order tell of the target."""
    _check_plan(table, plan)
    notices = list(table.notices)
    target = target_column(table, plan.target)
    labelled = _labelled_rows(target, notices)
    rng = np.random.default_rng(plan.seed)
    parts = np.full(table.n_rows, -1)
    parts[labelled] = _assign(plan, target, labelled, rng)
    notices += oddities.spelling_notices(target) + oddities.class_notices(target, parts)
    features = _features(plan, target, labelled, rng, notices)

    id_column = _free_name(["id", "row_id"], features)
    target_name = _free_name([plan.target, f"{plan.target}_target"], [*features, *RESERVED])
    if target_name != plan.target:
        notices.append(
            Message(
                "The name “%(name)s” has another meaning in these files, so the target is "
                "called “%(new)s”.",
                {"name": plan.target, "new": target_name},
            )
        )
    train = rng.permutation(np.flatnonzero(parts == TRAIN))
    test = rng.permutation(np.flatnonzero(parts > TRAIN))
    ids = np.zeros(table.n_rows, dtype=np.int64)
    ids[np.concatenate([train, test])] = np.arange(1, len(train) + len(test) + 1)
    identity = {id_column: pa.array(ids)}
    labels = {target_name: _one_spelling(target)}
    hidden = {"Usage": usage_column(parts == PUBLIC)}
    if plan.method == "group":
        hidden["Group"] = pa.array(Column(table, plan.column or "").codes + 1)
    return Split(
        _write(identity | features | labels, train),
        _write(identity | features, test),
        _write(identity | labels | hidden, test),
        id_column,
        notices,
    )


def _write(columns: dict[str, pa.Array], rows: Ints) -> bytes:
    return write_csv({name: cells.take(rows) for name, cells in columns.items()})


def _free_name(wishes: list[str], taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    names = chain(wishes, (f"{wishes[-1]}_{n}" for n in count(2)))
    return next(name for name in names if name.casefold() not in used)


def _one_spelling(target: Column) -> pa.Array:
    """A class written as 1 and as 1.0 is published one way."""
    _, first, where = np.unique(target.codes, return_index=True, return_inverse=True)
    return target.clean().take(first[where])


def _check_plan(table: Table, plan: SplitPlan) -> None:
    check_share(plan.test_share)
    check_share(plan.public_share)
    for name in plan.drop:
        Column(table, name)
    if plan.method not in ("random", "stratified", "group", "time"):
        raise Refused(Message("Choose a split: random, stratified, by group or by time."))
    if plan.method in ("group", "time") and plan.column in (None, plan.target):
        raise Refused(
            Message("A split by group or by time needs a column other than the target. Choose one.")
        )


def _labelled_rows(target: Column, notices: list[Message]) -> Flags:
    if (total := oddities.total_row(target)).any():
        notices.append(
            Message(
                "Line %(line)s holds the total of “%(name)s”, so it was left out.",
                {"line": target.lines(total), "name": target.name},
            )
        )
    labelled = ~target.missing & ~total
    if labelled.sum() < MIN_ROWS:
        raise Refused(
            Message(
                "Only %(count)s rows have a value of “%(name)s”. A split needs at least %(least)s.",
                {"count": int(labelled.sum()), "name": target.name, "least": MIN_ROWS},
            )
        )
    if target.missing.any():
        notices.append(
            Message(
                "Rows with no value of “%(name)s” were left out: %(count)s (lines %(lines)s).",
                {
                    "name": target.name,
                    "count": int(target.missing.sum()),
                    "lines": target.lines(target.missing),
                },
            )
        )
    return labelled


def _assign(plan: SplitPlan, target: Column, rows: Flags, rng: np.random.Generator) -> Ints:
    public = plan.test_share * plan.public_share
    shares = (1 - plan.test_share, public, plan.test_share - public)
    if plan.method == "random":
        parts = assignment.at_random(int(rows.sum()), shares, rng)
    elif plan.method == "stratified":
        parts = assignment.stratified(_strata(target, rows), shares, rng)
    elif plan.method == "group":
        parts = assignment.by_group(_units(plan, target.table, rows), shares, rng)
    else:
        parts = assignment.by_time(_units(plan, target.table, rows), shares, rng)
    sizes = np.bincount(parts, minlength=3)
    if not sizes.all():
        raise Refused(
            Message(
                "This split gives %(train)s training, %(public)s public and %(private)s private "
                "rows, and each part needs some. Change the shares or the kind of split.",
                {
                    "train": int(sizes[TRAIN]),
                    "public": int(sizes[PUBLIC]),
                    "private": int(sizes[PRIVATE]),
                },
            )
        )
    return parts


def _strata(target: Column, rows: Flags) -> Ints:
    codes = target.codes[rows]
    if not target.is_quantity:
        return codes
    bands = int(np.clip(len(codes) // 20, 1, 10))
    return np.argsort(np.argsort(codes, kind="stable")) * bands // len(codes)


def _units(plan: SplitPlan, table: Table, rows: Flags) -> Ints:
    """The group, or the rank in time, of each labelled row."""
    column = Column(table, plan.column or "")
    if (column.missing & rows).any():
        raise Refused(
            Message(
                "The split needs a value of “%(name)s” in every row, and these lines have none: "
                "%(lines)s. Fill them in or delete the rows.",
                {"name": column.name, "lines": column.lines(column.missing & rows)},
            )
        )
    by_group = plan.method == "group"
    units = recode(column.codes[rows]) if by_group else time_order(column, rows)
    least = 3 if by_group else 2
    if units.max() + 1 < least:
        raise Refused(
            Message(
                "This split needs at least %(least)s different values of “%(name)s”, and the "
                "table has %(count)s. Choose another column or another kind of split.",
                {"least": least, "name": column.name, "count": int(units.max()) + 1},
            )
        )
    return units


def _features(
    plan: SplitPlan, target: Column, rows: Flags, rng: np.random.Generator, notices: list[Message]
) -> dict[str, pa.Array]:
    """The columns to publish, less those that would tell where a row stood in the table."""
    features: dict[str, pa.Array] = {}
    removed, renumbered = [], []
    names = [name for name in target.table.names if name not in (plan.target, *plan.drop)]
    split_by = plan.column if plan.method in ("group", "time") else None
    for name in names:
        column = Column(target.table, name)
        if name == split_by and plan.method == "time":
            features[name] = column.clean()
        elif name != split_by and _numbers_the_rows(column, target, rows, len(names) == 1):
            removed.append(name)
        elif (name == split_by or identifiers.named_like_id(name)) and _orders(
            column, target, rows
        ):
            renumbered.append(name)
            fresh = rng.permutation(column.n_distinct)[column.codes] + 1
            features[name] = pc.if_else(
                pa.array(column.missing), "", pa.array(fresh).cast("string")
            )
        else:
            features[name] = column.clean()
            notices += oddities.stray_notices(column)
    if not features:
        raise Refused(
            Message("The table has no column to predict from, besides ids. Add or keep a feature.")
        )
    if removed:
        notices.append(
            Message(
                "These columns name or number the rows, which can give the target away, so new "
                "ids replace them: %(names)s.",
                {"names": listing(removed)},
            )
        )
    if renumbered:
        notices.append(
            Message(
                "The order of the values in these columns follows the target, so each value was "
                "given a random number: %(names)s.",
                {"names": listing(renumbered)},
            )
        )
    return features


def _numbers_the_rows(column: Column, target: Column, rows: Flags, only_feature: bool) -> bool:
    if identifiers.is_identifier(column):
        return True
    return (
        not only_feature and identifiers.is_serial(column, target) and _orders(column, target, rows)
    )


def _orders(column: Column, target: Column, rows: Flags) -> bool:
    return not identifiers.tells_time(column) and identifiers.orders_target(column, target, rows)
