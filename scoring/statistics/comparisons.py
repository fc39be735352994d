"""Which differences between submissions are more than the luck of the test rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.metrics.base import Array, Floats
from scoring.ranking import TIE
from scoring.statistics.bootstrap import LEVEL, Estimate

MOST_STEPS = 5
ROWS_A_DEGREE = 3


@dataclass(frozen=True)
class Difference:
    """The first score minus the second, its 95% interval, and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float

    @property
    def significant(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Standing:
    tied_with_leader: bool
    best_rank: int
    worst_rank: int


def compare(first: Estimate, second: Estimate) -> Difference:
    """Both must come from the same board and seed."""
    paired = Estimate(first.score - second.score, first.replicates - second.replicates)
    gaps = paired.defined
    rarer = min((gaps <= 0).sum(), (gaps >= 0).sum())
    p_value = min(1.0, 2 * (rarer + 1) / (len(gaps) + 1))
    return Difference(paired.score, *paired.interval, float(p_value))


def standings(
    estimates: Sequence[Estimate], higher_is_better: bool, n_units: int
) -> list[Standing]:
    """Ties with the leader and ranges of ranks, for finite scores in the board's order.

    The bar is the largest standardised gap that chance opens between any two teams (Tukey's rule,
    by resampling), since any of them might have come first. The claims hold together at 95%.
    `n_units` is the number of rows on the board, or of groups if it has groups.
    """
    if not estimates:
        return []
    losses = np.array([estimate.score for estimate in estimates])
    noise = np.array([estimate.replicates for estimate in estimates]) - losses[:, None]
    losses *= -1 if higher_is_better else 1
    noise = _centred(noise)
    spread = _spreads(noise)
    gaps = losses[:, None] - losses
    gaps[np.abs(gaps) <= TIE * np.abs(losses)] = 0
    bar = _widened(_bar(noise, spread), n_units)
    behind = gaps > bar * spread
    leader = int(losses.argmin())
    # Teams that are out of the running no longer raise the bar for the rest (Romano and Wolf).
    tied = np.ones(len(losses), dtype=bool)
    for _ in range(MOST_STEPS):
        if not (tied & behind[:, leader]).any():
            break
        tied &= ~behind[:, leader]
        bar = _widened(_bar(noise[tied], spread[np.ix_(tied, tied)]), n_units)
        behind[:, leader] |= gaps[:, leader] > bar * spread[:, leader]
    return [
        Standing(not row[leader], 1 + int(row.sum()), len(losses) - int(column.sum()))
        for row, column in zip(behind, behind.T, strict=True)
    ]


def _centred(noise: Floats) -> Floats:
    """Around each team's own mean, which also stands in where a replicate is undefined."""
    defined = np.isfinite(noise)
    noise = np.where(defined, noise, 0)
    means = noise.sum(axis=1, keepdims=True) / np.maximum(defined.sum(axis=1, keepdims=True), 1)
    # Beyond this, squares overflow. Such a team is far behind at any bar.
    return np.clip(np.where(defined, noise - means, 0), -1e150, 1e150)


def _spreads(noise: Floats) -> Floats:
    """The standard error of the difference of each pair."""
    products = noise @ noise.T / noise.shape[1]
    own = products.diagonal()
    sums = own[:, None] + own
    variances = sums - 2 * products
    return np.sqrt(np.where(variances > 1e-13 * sums, variances, 0))


def _widened(bar: float, n_units: int) -> float:
    """From a normal quantile to Student's, since few rows give rough standard errors.

    A third of the rows as degrees of freedom keeps the 95% in simulations with squared errors.
    """
    freedom = max(n_units / ROWS_A_DEGREE, 2)
    return math.sqrt(freedom * math.expm1(min(bar**2 / (freedom - 0.5), 20)))


def _bar(noise: Floats, spread: Array) -> float:
    largest = np.zeros(noise.shape[1])
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    for team in range(1, len(noise)):
        gaps = noise[:team] - noise[team]
        gaps *= scale[team, :team, None]
        np.maximum(largest, np.abs(gaps, out=gaps).max(axis=0), out=largest)
    return float(np.quantile(largest, LEVEL, method="weibull"))
