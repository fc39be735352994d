"""What a labelled table holds, and the competition that suits it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.datasets.columns import Column, shorten, words
from scoring.datasets.identifiers import DATE_PATTERN, is_identifier
from scoring.messages import Message, Refused
from scoring.metrics import METRICS
from scoring.tables import Table
from scoring.tables.numbers import matches

Kind = Literal["number", "category", "date", "text", "empty"]

# Best guess first.
TARGET_NAMES = (
    *("target", "objetivo", "label", "etiqueta", "outcome", "response", "respuesta", "survived"),
    *("class", "clase", "species", "especie", "diagnosis", "diagnóstico", "churn", "sale price"),
    *("price", "precio", "y"),
)
RARE_SHARE = 0.2


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    n_distinct: int
    n_missing: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Description:
    n_rows: int
    columns: list[ColumnSummary]
    target: str
    id_column: str | None


@dataclass(frozen=True)
class Suggestion:
    task: str
    metric: str
    split: Literal["random", "stratified"]
    reason: Message


def describe(table: Table) -> Description:
    summaries, ids = [], []
    for name in table.names:
        column = Column(table, name)
        examples = pc.unique(column.text.filter(pa.array(~column.missing))[:1000])[:3].to_pylist()
        summaries.append(
            ColumnSummary(
                name,
                _kind(column),
                column.n_distinct,
                int(column.missing.sum()),
                tuple(map(shorten, examples)),
            )
        )
        if is_identifier(column):
            ids.append(name)
    usable = [
        summary.name
        for summary in summaries
        if summary.name not in ids
        and summary.kind in ("number", "category")
        and summary.n_distinct > 1
    ]
    by_name = {" ".join(words(name)): name for name in usable}
    named = [by_name[name] for name in TARGET_NAMES if name in by_name]
    target = named[0] if named else (usable or table.names)[-1]
    return Description(table.n_rows, summaries, target, ids[0] if ids else None)


def _kind(column: Column) -> Kind:
    if column.missing.all():
        return "empty"
    if column.is_numeric or mostly_numbers(column):
        return "number"
    present = column.text.filter(pa.array(~column.missing))
    if pc.all(pc.match_substring_regex(present, DATE_PATTERN)).as_py():
        return "date"
    return "category" if column.n_distinct <= max(2, len(present) / 2) else "text"


def mostly_numbers(column: Column) -> bool:
    """Cells such as 1,234 count too, though it may be unclear which number they are."""
    alike = np.isfinite(column.numbers) | matches(column.text, r"^[-+]?\d{1,3}([.,]\d{3})+$")
    others = column.stray & ~alike
    return bool(alike.sum() > 4 * others.sum() and len(np.unique(column.codes[alike])) > 12)


def target_column(table: Table, name: str) -> Column:
    """The column, if it can be predicted at all."""
    target = Column(table, name)
    if target.n_distinct < 2:
        raise Refused(
            Message(
                "The column “%(name)s” has fewer than two different values, so there is nothing "
                "to predict. Choose another target.",
                {"name": name},
            )
        )
    if target.stray.any() and mostly_numbers(target):
        raise Refused(
            Message(
                "The target “%(name)s” holds numbers, except on these lines: %(lines)s (the first "
                "has “%(value)s”). Write them as plain numbers, with no units or thousands "
                "separators, or empty them to leave the rows out.",
                {
                    "name": name,
                    "lines": target.lines(target.stray),
                    "value": target.first(target.stray),
                },
            )
        )
    if _kind(target) in ("text", "date") and target.n_distinct > (~target.missing).sum() / 2:
        raise Refused(
            Message(
                "The column “%(name)s” holds text that differs in most rows, so it is neither a "
                "class nor a number. Choose another target.",
                {"name": name},
            )
        )
    return target


def suggest(table: Table, target: str) -> Suggestion:
    column = target_column(table, target)
    if column.is_quantity:
        reason = Message(
            "“%(name)s” is a number with %(count)s different values, so this is regression. RMSE "
            "gives the error in the target's own units.",
            {"name": target, "count": column.n_distinct},
        )
        return Suggestion(METRICS["rmse"].task, "rmse", "random", reason)
    counts = np.bincount(column.codes[~column.missing])
    values: dict[str, str | int] = {"name": target, "count": len(counts)}
    if counts.min() >= 2 * RARE_SHARE * counts.mean():
        metric = "accuracy"
        reason = Message(
            "“%(name)s” has %(count)s classes, none of them rare, so accuracy is a fair score.",
            values,
        )
    else:
        metric = "f1_macro"
        reason = Message(
            "“%(name)s” has %(count)s classes of very different sizes. Accuracy would reward "
            "ignoring the small ones; macro F1 counts every class alike.",
            values,
        )
    return Suggestion(METRICS[metric].task, metric, "stratified", reason)
