"""Metrics of a grouping, whatever its groups are called. A weight counts copies of a row."""

from collections.abc import Callable
from functools import partial

import numpy as np

from scoring.messages import gettext_noop
from scoring.metrics.base import Array, Floats, Metric, Settings, ratio, tally


def summaries(
    y: Array, p: Array, weights: Floats, summary: Callable[[Floats], Floats]
) -> list[Floats]:
    """A summary of the sizes of the true groups, the predicted groups and their intersections."""
    results = []
    for groups in (y, p, y.astype(np.int64) * (int(p.max()) + 1) + p):
        distinct, codes = np.unique(groups, return_inverse=True)
        results.append(summary(tally(codes, weights, len(distinct))))
    return results


def pairs(sizes: Floats) -> Floats:
    return np.asarray((sizes * (sizes - 1)).sum(axis=1) / 2)


def entropy(sizes: Floats) -> Floats:
    shares = sizes / sizes.sum(axis=1, keepdims=True)
    return np.asarray(-(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=1))


def ari(y: Array, p: Array, weights: Floats, _: Settings) -> Floats:
    actual, predicted, both = summaries(y, p, weights, pairs)
    chance = ratio(actual * predicted, pairs(weights.sum(axis=1, keepdims=True)))
    return ratio(both - chance, (actual + predicted) / 2 - chance, 1.0)


def nmi(y: Array, p: Array, weights: Floats, _: Settings) -> Floats:
    actual, predicted, both = summaries(y, p, weights, entropy)
    return ratio(np.maximum(actual + predicted - both, 0), (actual + predicted) / 2, 1.0)


grouping = partial(
    Metric,
    task="clustering",
    takes="clusters",
    higher_is_better=True,
    several_targets=False,
    needs_variety=True,
)

METRICS = (
    grouping(
        name="ari",
        title=gettext_noop("Adjusted Rand index"),
        description=gettext_noop(
            "How often two rows are rightly put together or apart: 1 is perfect, and 0 is chance."
        ),
        formula=r"\frac{RI-E[RI]}{\max RI-E[RI]}",
        function=ari,
        takes_row_weights=False,
    ),
    grouping(
        name="nmi",
        title=gettext_noop("Normalised mutual information"),
        description=gettext_noop(
            "How much the clusters tell about the true groups: 1 is everything, and 0 is nothing."
        ),
        formula=r"\frac{2\,I(Y;\hat Y)}{H(Y)+H(\hat Y)}",
        function=nmi,
    ),
)
