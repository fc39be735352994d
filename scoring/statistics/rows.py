"""What each row adds to a score."""

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.metrics import METRICS
from scoring.metrics.base import Array, Floats

# For a metric that is no mean of row losses, the loss that best tells its hard rows.
STAND_INS = {"numbers": "mse", "labels": "error_rate"}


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
    return np.asarray(1 - values)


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
