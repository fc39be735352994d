"""The same prediction for every row: the free baseline, and the sample submission."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.answer_key import AnswerKey
from scoring.classes import MOST_CLASSES, distinct, in_order
from scoring.datasets.columns import Column, Floats, Ints
from scoring.datasets.labels import class_counts, training_labels
from scoring.datasets.matching import id_matches
from scoring.messages import Refused
from scoring.metrics.base import GRADED, LARGEST
from scoring.tables import read_table, write_csv


def training_classes(key: AnswerKey, train: bytes) -> tuple[str, ...]:
    """The classes of the training rows. None if its column of that name holds something else."""
    if not key.classes or len(key.target_columns) > 1:
        return ()
    for column in training_labels(key, train):
        # "NA" or "?" is a class only if the solution says so, and then the key has it already.
        found = set(distinct(column.text.filter(pa.array(~column.missing))))
        if len(found) <= MOST_CLASSES and class_counts(key, column).any():
            return in_order(found)
    return ()


def constant_predictions(key: AnswerKey, train: bytes | None, test: bytes | None = None) -> bytes:
    """The best constant on the training rows. No private label is read.

    Rows come in the test file's order, since students fill the sample in by position, or else by
    id. The solution's own order may follow its labels.
    """
    labels = training_labels(key, train)
    if key.has_class_columns:
        values: Sequence[str | float] = _shares(key, labels[0] if labels else None).tolist()
    else:
        columns: Sequence[Column | None] = labels or [None] * len(key.target_columns)
        values = [_constant(key, column) for column in columns]
    cells = (pa.repeat(value, key.n_rows) for value in values)
    ids = {key.id_column: key.ids.take(_order(key, test))}
    return write_csv(ids | dict(zip(key.prediction_columns, cells, strict=True)))


def _order(key: AnswerKey, test: bytes | None) -> Ints:
    with suppress(Refused):
        for match in id_matches(key, read_table(test or b"", expected=(key.id_column,))):
            if len(match.rows) == key.n_rows:
                return match.key_rows
    return key.index.order


def _constant(key: AnswerKey, column: Column | None) -> str | float:
    takes = key.metric.takes
    if takes == "numbers" or (takes == "custom" and column and column.is_quantity):
        return _number(key, column.numbers if column else np.empty(0))
    if takes in GRADED:
        return float(_shares(key, column)[key.settings.positive])
    if takes == "actions":
        assert key.settings.payoff is not None
        return key.labels[int((_shares(key, column) @ key.settings.payoff).argmax())]
    if takes == "labels":
        return _label(key, column)
    if column is None or takes == "clusters" or column.missing.all():
        return "0"
    cells = column.text.filter(pa.array(~column.missing))
    if takes == "rankings":
        cells = pc.utf8_split_whitespace(cells).flatten()
    common = Counter(cells.to_pylist()).most_common(key.settings.k if takes == "rankings" else 1)
    return " ".join(item for item, _ in common)


def _label(key: AnswerKey, column: Column | None) -> str:
    if key.metric.needs_positive:  # never predicting it would score 0
        return key.classes[key.settings.positive]
    return key.classes[int(_shares(key, column).argmax())]


def _shares(key: AnswerKey, column: Column | None) -> Floats:
    """A class with no training row gets half of one, so that its log loss stays moderate."""
    counts = np.maximum(class_counts(key, column) if column else np.zeros(len(key.classes)), 0.5)
    return np.asarray(counts / counts.sum())


def _number(key: AnswerKey, values: Floats) -> float:
    values = values[np.abs(values) <= LARGEST]
    for domain in (key.metric.domain, key.metric.truth_domain):
        values = values[~domain.outside(values)] if domain else values
    best = _minimiser(key, values) if len(values) else 0.0
    if key.metric.domain and key.metric.domain.outside(np.array([best]))[0]:
        return 1.0  # every metric is defined there
    return float(f"{best:.10g}")


def _minimiser(key: AnswerKey, values: Floats) -> float:
    match key.metric.name:
        case "mae" | "median_ae":
            return float(np.median(values))
        case "pinball":
            return float(np.quantile(values, key.settings.quantile))
        case "rmsle":
            return float(np.expm1(np.log1p(values).mean()))
        case "mape" | "relative_error" as name:
            weights = np.abs(values) ** (-1.0 if name == "mape" else 1.0)
            return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
    return float(values.mean())
