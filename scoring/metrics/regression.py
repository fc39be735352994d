"""Metrics of predicted numbers. Several target columns score as the mean of the columns' scores."""

from functools import partial

import numpy as np

from scoring.messages import Message, gettext_noop
from scoring.metrics.base import (
    LARGEST,
    QUANTILE,
    Array,
    Domain,
    Floats,
    Metric,
    Settings,
    across_targets,
    each_target,
    mean,
    mean_of,
    ratio,
)

ABOVE_MINUS_ONE = Domain(
    lambda values: values <= -1,
    Message("This metric takes the logarithm of 1 plus the value, so values must be above -1."),
)
NOT_ZERO = Domain(
    lambda values: np.abs(values) < 1 / LARGEST,
    Message("This metric divides by the value, so it cannot be zero."),
)


def squared(y: Array, p: Array, _: Settings) -> Array:
    return across_targets((y - p) ** 2)


def absolute(y: Array, p: Array, _: Settings) -> Array:
    return across_targets(np.abs(y - p))


def squared_log(y: Array, p: Array, _: Settings) -> Array:
    return across_targets((np.log1p(y) - np.log1p(p)) ** 2)


def share_of_truth(y: Array, p: Array, _: Settings) -> Array:
    return across_targets(np.abs(y - p) / np.abs(y))


def percent_of_prediction(y: Array, p: Array, _: Settings) -> Array:
    return across_targets(100 * np.abs(y - p) / np.abs(p))


def pinball(y: Array, p: Array, settings: Settings) -> Array:
    return across_targets(
        np.maximum(settings.quantile * (y - p), (settings.quantile - 1) * (y - p))
    )


def rmse(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    return np.sqrt(mean(squared(y, p, settings), weights))


def rmsle(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    return np.sqrt(mean(squared_log(y, p, settings), weights))


def median_ae(y: Array, p: Array, weights: Floats, _: Settings) -> Floats:
    errors = np.abs(y - p)
    order = np.argsort(errors)
    scores = np.full(len(weights), np.nan)
    for i, row in enumerate(weights):
        running = row[order].cumsum()
        if half := running[-1] / 2:
            # Where exactly half the weight lies on each side, the median is the midpoint.
            middle = running.searchsorted([half * (1 - 1e-12), half * (1 + 1e-12)])
            scores[i] = errors[order[middle]].mean()
    return scores


def r2(y: Array, p: Array, weights: Floats, _: Settings) -> Floats:
    spread = np.zeros(len(weights))
    for i, row in enumerate(weights):
        # Measured from a value that counts, equal values give exactly 0 and large ones keep digits.
        offsets = y - y[row.argmax()]
        offsets -= (row @ offsets) / row.sum()
        spread[i] = (row @ offsets**2) / row.sum()
    return 1 - ratio(mean((y - p) ** 2, weights), spread, np.nan)


error = partial(Metric, task="regression", takes="numbers", higher_is_better=False)

METRICS = (
    error(
        name="mse",
        title=gettext_noop("Mean squared error"),
        description=gettext_noop("The average squared error, so large misses count the most."),
        formula=r"\frac{1}{n}\sum_{i=1}^{n}(y_i-\hat y_i)^2",
        function=mean_of(squared),
        row_values=squared,
    ),
    error(
        name="rmse",
        title=gettext_noop("Root mean squared error"),
        description=gettext_noop(
            "The typical size of an error, in the target's units; large misses count the most."
        ),
        formula=r"\sqrt{\frac{1}{n}\sum_{i=1}^{n}(y_i-\hat y_i)^2}",
        function=each_target(rmse),
        row_values=squared,
    ),
    error(
        name="mae",
        title=gettext_noop("Mean absolute error"),
        description=gettext_noop("The average size of an error, in the target's units."),
        formula=r"\frac{1}{n}\sum_{i=1}^{n}|y_i-\hat y_i|",
        function=mean_of(absolute),
        row_values=absolute,
    ),
    error(
        name="median_ae",
        title=gettext_noop("Median absolute error"),
        description=gettext_noop("Half of the errors are smaller than this, and half are larger."),
        formula=r"\operatorname{median}_i\,|y_i-\hat y_i|",
        function=each_target(median_ae),
    ),
    error(
        name="rmsle",
        title=gettext_noop("Root mean squared logarithmic error"),
        description=gettext_noop(
            "The typical error on a logarithmic scale, so ratios matter more than differences."
        ),
        formula=r"\sqrt{\frac{1}{n}\sum_{i=1}^{n}\bigl(\ln(1+y_i)-\ln(1+\hat y_i)\bigr)^2}",
        function=each_target(rmsle),
        row_values=squared_log,
        domain=ABOVE_MINUS_ONE,
        truth_domain=ABOVE_MINUS_ONE,
    ),
    error(
        name="mape",
        title=gettext_noop("Mean absolute percentage error"),
        description=gettext_noop(
            "The average error as a fraction of the true value: 0.1 means a tenth."
        ),
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\frac{|y_i-\hat y_i|}{|y_i|}",
        function=mean_of(share_of_truth),
        row_values=share_of_truth,
        truth_domain=NOT_ZERO,
    ),
    error(
        name="relative_error",
        title=gettext_noop("Relative error"),
        description=gettext_noop("The average error as a percentage of the prediction."),
        formula=r"\frac{100}{n}\sum_{i=1}^{n}\frac{|y_i-\hat y_i|}{|\hat y_i|}",
        function=mean_of(percent_of_prediction),
        row_values=percent_of_prediction,
        domain=NOT_ZERO,
    ),
    error(
        name="r2",
        title=gettext_noop("Coefficient of determination (R²)"),
        description=gettext_noop(
            "The share of the target's variance that is explained: 1 is perfect, and 0 is no "
            "better than the mean."
        ),
        formula=r"1-\frac{\sum_i(y_i-\hat y_i)^2}{\sum_i(y_i-\bar y)^2}",
        function=each_target(r2),
        higher_is_better=True,
        needs_variety=True,
    ),
    error(
        name="pinball",
        title=gettext_noop("Pinball loss"),
        description=gettext_noop(
            "The error of a predicted quantile q: predicting too low costs q a unit, and too "
            "high 1 − q."
        ),
        formula=r"\frac{1}{n}\sum_{i=1}^{n}\max\bigl(q(y_i-\hat y_i),\,(q-1)(y_i-\hat y_i)\bigr)",
        function=mean_of(pinball),
        row_values=pinball,
        parameters=(QUANTILE,),
    ),
)
