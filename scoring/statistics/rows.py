"""What each row adds to a score."""

from dataclasses import replace

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.ids import Ids
from scoring.metrics import METRICS
from scoring.metrics.base import Array, Floats

# For a metric that is no mean of row losses, the loss that best tells its hard rows.
STAND_INS = {"numbers": "mse", "labels": "error_rate"}


def take(key: AnswerKey, rows: Array) -> AnswerKey:
    """The key over some of its rows, so that the others cannot move even a last digit."""

    def part(values: Array | None) -> Array | None:
        return None if values is None else values[rows]

    return replace(
        key,
        index=Ids(key.ids.take(rows), part(key.index.numbers)),
        truth=key.truth[rows],
        public=key.public[rows],
        private=key.private[rows],
        weights=part(key.weights),
        groups=part(key.groups),
    )


def written_lists(key: AnswerKey, truth: Array) -> list[str]:
    """Rows of a ranking's truth as text again."""
    items = list(key.items)
    return [" ".join(items[code] for code in row if code >= 0) for row in truth.tolist()]


def row_losses(key: AnswerKey, predictions: Array) -> Floats:
    """One loss a row; lower is better. The metric must have row values or a stand-in."""
    metric = key.metric if key.metric.row_values else METRICS[STAND_INS[key.metric.takes]]
    assert metric.row_values is not None
    values = np.array(metric.row_values(key.truth, predictions, key.settings), dtype=float)
    if not metric.higher_is_better:
        return values
    if metric.takes == "actions":  # the regret: what the best action would have gained
        assert key.settings.payoff is not None
        return np.asarray(key.settings.payoff.max(axis=1)[key.truth] - values)
    return 1 - values


def units(key: AnswerKey) -> Array:
    """What is sampled independently, numbered from 0 for each row: its group, or else itself."""
    if key.groups is None:
        return np.arange(key.n_rows)
    return np.unique(key.groups, return_inverse=True)[1]


def influences(key: AnswerKey, values: Floats) -> Floats:
    """How far each unit pulls the weighted mean of `values`. The squares sum to its variance."""
    weights = np.ones(len(values)) if key.weights is None else key.weights
    pulls = (values - np.average(values, weights=weights)) * weights / weights.sum()
    return np.asarray(np.bincount(units(key), pulls), dtype=float)
