"""The seeded paired bootstrap.

Resample number r of a board is the same for every submission, whenever it is drawn. So each
submission's replicates can be computed alone and stored, and still be compared with any other's.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.metrics.base import Array, Floats
from scoring.statistics.rows import STAND_INS, influences, row_losses, units

Board = Literal["public", "private"]

RESAMPLES = 1000
LEVEL = 0.95
BLOCK_CELLS = 1 << 22  # row weights held at once: 32 MB
FEW_ROWS = 10
ROOTS = ("rmse", "rmsle")  # the square root of the mean of their row values


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score, and its value in each resample: NaN where the metric is undefined."""

    score: float
    replicates: Floats
    # A few rows carry most of the variance, so the interval is likely too narrow.
    dominated: bool = False

    @property
    def defined(self) -> Floats:
        return self.replicates[np.isfinite(self.replicates)]

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% percentile interval, stretched if need be to hold the score."""
        low, high = central(self.defined) if len(self.defined) else (self.score, self.score)
        return min(low, self.score), max(high, self.score)

    @property
    def standard_error(self) -> float:
        if len(values := self.defined) < 2:
            return 0.0
        scale = np.abs(values).max() or 1
        return float((values / scale).std(ddof=1) * scale)


def central(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], method="weibull")
    return float(low), float(high)


def board_rows(key: AnswerKey, board: Board) -> Array:
    return np.flatnonzero(key.public if board == "public" else key.private)


def count_units(key: AnswerKey, board: Board) -> int:
    """The board's rows, or its groups if it has groups."""
    rows = board_rows(key, board)
    return len(rows if key.groups is None else np.unique(key.groups[rows]))


def resamples(key: AnswerKey, seed: int, count: int = RESAMPLES) -> Iterator[Floats]:
    """Blocks of [resamples, rows]: how many times each row is drawn. Groups are drawn whole."""
    unit = units(key)
    n_units = int(unit.max()) + 1
    rng = np.random.default_rng(seed)
    size = max(1, BLOCK_CELLS // key.n_rows)
    for start in range(0, count, size):
        block = np.empty((min(size, count - start), key.n_rows))
        for row in block:
            drawn = np.bincount(rng.integers(n_units, size=n_units), minlength=n_units)
            row[:] = drawn if key.groups is None else drawn[unit]
        yield block


def bootstrap(
    key: AnswerKey, board: Board, predictions: Sequence[Array], seed: int, count: int = RESAMPLES
) -> list[Estimate]:
    """An estimate for each array of aligned predictions, from this board's rows alone."""
    rows = board_rows(key, board)
    if not len(rows) or not predictions:
        return [Estimate(np.nan, np.full(count, np.nan)) for _ in predictions]
    part = key.take(rows)
    values = [submitted[rows] for submitted in predictions]
    with np.errstate(all="ignore"):
        scores = _scorer(part, values)
        replicates = np.hstack([scores(weights) for weights in resamples(part, seed, count)])
        return [
            Estimate(
                float(part.evaluate(submitted, np.ones(len(rows)))[0]),
                own,
                few_rows_dominate(part, submitted),
            )
            for submitted, own in zip(values, replicates, strict=True)
        ]


def _scorer(key: AnswerKey, predictions: Sequence[Array]) -> Callable[[Floats], Floats]:
    """From a block of resamples to the scores [submissions, resamples]."""
    metric = key.metric
    root = metric.name in ROOTS
    if metric.row_values is None or metric.takes == "actions" or (root and key.truth.ndim > 1):
        return lambda weights: np.array([key.evaluate(values, weights) for values in predictions])
    # A mean of row values: one matrix product scores every submission in every resample.
    table = np.ones((len(predictions) + 1, key.n_rows))
    for row, values in zip(table[1:], predictions, strict=True):
        row[:] = metric.row_values(key.truth, values, key.settings)
    if key.weights is not None:
        table *= key.weights

    def means(weights: Floats) -> Floats:
        sums = table @ weights.T
        return np.asarray(np.sqrt(sums[1:] / sums[0]) if root else sums[1:] / sums[0])

    return means


def few_rows_dominate(key: AnswerKey, predictions: Array) -> bool:
    """Whether the variance rests on so few rows or groups that resampling understates it."""
    metric = key.metric
    if units(key).max() + 1 < 2 * FEW_ROWS:
        return True
    if metric.row_values is None and metric.takes in ("labels", "scores"):
        # These weigh a rare class like a common one.
        sizes = key.truth.sum(axis=0) if key.truth.ndim == 2 else np.bincount(key.truth)
        if ((sizes > 0) & (sizes < FEW_ROWS)).any():
            return True
    if metric.name == "median_ae" or not (metric.row_values or metric.takes in STAND_INS):
        return False
    pulls = influences(key, row_losses(key, predictions))
    if not pulls.any():  # no mistake among these rows does not mean none among others
        return metric.takes == "labels"
    squares = (pulls / np.abs(pulls).max()) ** 2
    return bool(squares.sum() ** 2 / (squares**2).sum() < FEW_ROWS)
