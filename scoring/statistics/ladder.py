"""The parameter-free Ladder (Blum and Hardt, 2015): a score moves only on a significant gain."""

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.metrics import METRICS, Metric
from scoring.metrics.base import Array
from scoring.ranking import loss
from scoring.statistics.rows import influences, row_losses


def supports(metric: str | Metric) -> bool:
    """Whether the metric is a mean of row losses, or rises and falls with one."""
    known = METRICS.get(metric) if isinstance(metric, str) else metric
    return known is not None and known.row_values is not None


def improves(key: AnswerKey, candidate_predictions: Array, best_predictions: Array | None) -> bool:
    """Whether the candidate beats the team's best so far by over one paired standard error.

    Only public rows are read. A team's first submission has no best, and always counts.
    """
    if best_predictions is None:
        return True
    rows = np.flatnonzero(key.public)
    public, pair = key.take(rows), (best_predictions[rows], candidate_predictions[rows])
    gains = row_losses(public, pair[0]) - row_losses(public, pair[1])
    # The test is the same at any scale, and squares of huge losses would overflow.
    gains /= np.abs(gains).max() or 1
    shares = influences(public, gains)
    error = np.sqrt((shares**2).sum() * len(shares) / max(len(shares) - 1, 1))
    # With several targets, RMSE can rise while the mean of the row losses falls.
    best, candidate = (
        loss(public.evaluate(values, np.ones((1, len(rows))))[0], key.metric.higher_is_better)
        for values in pair
    )
    # One row put right gains exactly one standard error: rounding must not decide that case.
    gain = np.average(gains, weights=public.weights)
    return bool(gain > error * (1 + 1e-9) and candidate < best)
