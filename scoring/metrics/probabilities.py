"""Metrics of probabilities and scores.

Two classes take one column, for the positive class; more take one column a class. Multi-label
truth is a 0/1 matrix, scored label by label.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from scoring.messages import Message, gettext_noop
from scoring.metrics.base import (
    POSITIVE,
    Array,
    Domain,
    Floats,
    Function,
    Metric,
    Settings,
    across_targets,
    mean_of,
    ratio,
)

EPSILON = np.finfo(np.float64).eps
UNIT_INTERVAL = Domain(
    lambda values: (values < 0) | (values > 1),
    Message(
        "Probabilities lie between 0 and 1. Use model.predict_proba(X) in Python, or "
        'predict(model, test, type = "response") in R.'
    ),
)


def likeliest(y: Array, p: Array, settings: Settings) -> Array:
    """Class codes from probabilities. The first class wins a tie, as in scikit-learn."""
    if p.ndim > y.ndim:
        return np.asarray(p.argmax(axis=1))
    return np.asarray(p > 0.5 if settings.positive else p < 0.5, dtype=np.int32)


def surprise(y: Array, p: Array, settings: Settings) -> Array:
    if p.ndim > y.ndim:
        given = p[np.arange(len(y)), y]
    else:
        given = np.where(y == settings.positive, p, 1 - p)
    return across_targets(-np.log(np.clip(given, EPSILON, 1 - EPSILON)))


def squared_gap(y: Array, p: Array, settings: Settings) -> Array:
    if p.ndim > y.ndim:
        return np.asarray(((p - (y[:, None] == np.arange(p.shape[1]))) ** 2).sum(axis=1))
    return across_targets((p - (y == settings.positive)) ** 2)


def ranked(positive: Array, scores: Array) -> tuple[Array, Array]:
    """The positive rows and the negative rows, each from the highest score to the lowest."""
    order = np.argsort(-scores)
    marks = positive[order]
    return order[marks], order[~marks]


def running(values: Floats) -> Floats:
    """Sums of the first 0, 1, ... n values."""
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    return sums


def roc_auc(positive: Array, scores: Array, weights: Floats) -> Floats:
    ones, zeros = ranked(positive, scores)
    rivals, own = -scores[ones], -scores[zeros]
    above, through = rivals.searchsorted(own, "left"), rivals.searchsorted(own, "right")
    wins, pairs = np.zeros((2, len(weights)))
    for i, row in enumerate(weights):
        found, negatives = running(row[ones]), row[zeros]
        wins[i] = (negatives * (found[above] + found[through])).sum() / 2  # a tie is half a win
        pairs[i] = found[-1] * negatives.sum()
    return ratio(wins, pairs, np.nan)


def average_precision(positive: Array, scores: Array, weights: Floats) -> Floats:
    ones, zeros = ranked(positive, scores)
    own = -scores[ones]
    true, false = own.searchsorted(own, "right"), (-scores[zeros]).searchsorted(own, "right")
    area, total = np.zeros((2, len(weights)))
    for i, row in enumerate(weights):
        positives = row[ones]
        hits = running(positives)[true]
        area[i] = (positives * ratio(hits, hits + running(row[zeros])[false])).sum()
        total[i] = positives.sum()
    return ratio(area, total, np.nan)


def one_against_rest(curve: Callable[[Array, Array, Floats], Floats]) -> Function:
    """Beyond two classes: the mean over the classes or labels for which `curve` is defined."""

    def function(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
        if p.ndim == 1:
            return curve(y == settings.positive, p, weights)
        scores = np.array(
            [
                curve(y == c if y.ndim == 1 else y[:, c] == 1, p[:, c], weights)
                for c in range(p.shape[1])
            ]
        )
        return ratio(np.nansum(scores, axis=0), np.isfinite(scores).sum(axis=0), np.nan)

    return function


classes = partial(Metric, task="classification", parameters=(POSITIVE,))
loss = partial(classes, takes="probabilities", higher_is_better=False, domain=UNIT_INTERVAL)
ordering = partial(classes, takes="scores", higher_is_better=True, needs_variety=True)

METRICS = (
    loss(
        name="log_loss",
        title=gettext_noop("Log loss"),
        description=gettext_noop(
            "How little probability the true class gets; a confident mistake costs a lot."
        ),
        formula=r"-\frac{1}{n}\sum_{i=1}^{n}\ln\hat p_i(y_i)",
        function=mean_of(surprise),
        row_values=surprise,
    ),
    loss(
        name="brier",
        title=gettext_noop("Brier score"),
        description=gettext_noop(
            "The mean squared difference between the predicted probabilities and what happened."
        ),
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\lVert\hat p_i-y_i\rVert^2",
        function=mean_of(squared_gap),
        row_values=squared_gap,
    ),
    ordering(
        name="roc_auc",
        title=gettext_noop("Area under the ROC curve"),
        description=gettext_noop(
            "The chance that a positive row gets a higher score than a negative one: 1 is "
            "perfect, and 0.5 is guessing."
        ),
        formula=r"P(\hat s_+>\hat s_-)+\tfrac12 P(\hat s_+=\hat s_-)",
        function=one_against_rest(roc_auc),
    ),
    ordering(
        name="average_precision",
        title=gettext_noop("Average precision"),
        description=gettext_noop(
            "The precision at each positive row, averaged, when rows are taken from the highest "
            "score down."
        ),
        formula=r"\sum_t(R_t-R_{t-1})\,P_t",
        function=one_against_rest(average_precision),
        needs_positive=True,
    ),
)
