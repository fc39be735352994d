"""Metrics of predicted classes. Multi-label truth and predictions are 0/1 matrices."""

from functools import partial
from typing import NamedTuple

import numpy as np

from scoring.messages import gettext_noop
from scoring.metrics.base import (
    PAYOFF,
    POSITIVE,
    Array,
    Floats,
    Metric,
    Settings,
    across_targets,
    mean,
    mean_of,
    ratio,
    tally,
)


class Counts(NamedTuple):
    """Weighted counts, each [rows of weights, classes]."""

    hits: Floats
    actual: Floats
    predicted: Floats


def count(y: Array, p: Array, weights: Floats, settings: Settings) -> Counts:
    if y.ndim == 2:
        return Counts(*(weights @ columns.astype(float) for columns in (y & p, y, p)))
    size = settings.n_classes
    if size <= 40:  # one pass fills the whole confusion matrix
        table = tally(y * np.intp(size) + p, weights, size * size).reshape(-1, size, size)
        return Counts(table.diagonal(axis1=1, axis2=2), table.sum(axis=2), table.sum(axis=1))
    hits = tally(np.where(y == p, y, size), weights, size + 1)[:, :size]
    return Counts(hits, tally(y, weights, size), tally(p, weights, size))


def right(y: Array, p: Array, _: Settings) -> Array:
    return np.asarray(y == p if y.ndim == 1 else (y == p).all(axis=1))


def wrong(y: Array, p: Array, settings: Settings) -> Array:
    return ~right(y, p, settings)


def wrong_labels(y: Array, p: Array, _: Settings) -> Array:
    return across_targets(y != p)


def balanced_accuracy(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    hits, actual, _ = count(y, p, weights, settings)
    return ratio(ratio(hits, actual).sum(axis=1), (actual > 0).sum(axis=1), np.nan)


def precision(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    hits, _, predicted = count(y, p, weights, settings)
    return ratio(hits, predicted)[:, settings.positive]


def recall(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    hits, actual, _ = count(y, p, weights, settings)
    return ratio(hits, actual)[:, settings.positive]


def each_f1(counts: Counts) -> Floats:
    return ratio(2 * counts.hits, counts.actual + counts.predicted)


def f1(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    return each_f1(count(y, p, weights, settings))[:, settings.positive]


def f1_macro(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    counts = count(y, p, weights, settings)
    # As in scikit-learn: every label column counts, but a class only if it occurs or is predicted.
    included = (counts.actual + counts.predicted > 0) | (y.ndim == 2)
    return ratio(each_f1(counts).sum(axis=1), included.sum(axis=1), np.nan)


def f1_micro(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    return each_f1(Counts(*(part.sum(axis=1) for part in count(y, p, weights, settings))))


def f1_weighted(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    counts = count(y, p, weights, settings)
    return ratio((each_f1(counts) * counts.actual).sum(axis=1), counts.actual.sum(axis=1))


def shares(y: Array, p: Array, weights: Floats, settings: Settings) -> Counts:
    hits, actual, predicted = count(y, p, weights, settings)
    total = actual.sum(axis=1, keepdims=True)
    # Each margin is divided by its own sum, so that a lone class has a share of exactly 1.
    return Counts(hits / total, actual / total, predicted / predicted.sum(axis=1, keepdims=True))


def mcc(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    hits, actual, predicted = shares(y, p, weights, settings)
    spread = (1 - (actual**2).sum(axis=1)) * (1 - (predicted**2).sum(axis=1))
    return ratio((hits - actual * predicted).sum(axis=1), np.sqrt(spread))


def kappa(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    hits, actual, predicted = shares(y, p, weights, settings)
    chance = (actual * predicted).sum(axis=1)
    return ratio(hits.sum(axis=1) - chance, 1 - chance, np.nan)


def quadratic_kappa(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    _, actual, predicted = shares(y, p, weights, settings)
    steps = np.arange(settings.n_classes, dtype=float)
    chance = actual @ steps**2 + predicted @ steps**2 - 2 * (actual @ steps) * (predicted @ steps)
    return 1 - ratio(mean((steps[y] - steps[p]) ** 2, weights), chance, np.nan)


def gains(y: Array, p: Array, settings: Settings) -> Array:
    assert settings.payoff is not None
    return np.asarray(settings.payoff[y, p])


def payoff(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
    return np.asarray(weights @ gains(y, p, settings))


classes = partial(Metric, task="classification", takes="labels", higher_is_better=True)
binary = partial(
    classes, task="binary", parameters=(POSITIVE,), several_targets=False, needs_positive=True
)
agreement = partial(classes, several_targets=False, needs_variety=True)

METRICS = (
    classes(
        name="accuracy",
        title=gettext_noop("Accuracy"),
        description=gettext_noop("The share of rows that are predicted exactly right."),
        formula=r"\frac{1}{n}\sum_{i=1}^{n}[\hat y_i=y_i]",
        function=mean_of(right),
        row_values=right,
    ),
    classes(
        name="error_rate",
        title=gettext_noop("Error rate"),
        description=gettext_noop("The share of rows that are predicted wrong."),
        formula=r"\frac{1}{n}\sum_{i=1}^{n}[\hat y_i\ne y_i]",
        function=mean_of(wrong),
        row_values=wrong,
        higher_is_better=False,
    ),
    classes(
        name="balanced_accuracy",
        title=gettext_noop("Balanced accuracy"),
        description=gettext_noop(
            "The share of each class that is found, averaged so that rare classes count as much "
            "as common ones."
        ),
        formula=r"\frac{1}{C}\sum_{c=1}^{C}\frac{TP_c}{TP_c+FN_c}",
        function=balanced_accuracy,
        several_targets=False,
    ),
    binary(
        name="precision",
        title=gettext_noop("Precision"),
        description=gettext_noop("Of the rows predicted positive, the share that really are."),
        formula=r"\frac{TP}{TP+FP}",
        function=precision,
    ),
    binary(
        name="recall",
        title=gettext_noop("Recall"),
        description=gettext_noop("Of the rows that really are positive, the share that are found."),
        formula=r"\frac{TP}{TP+FN}",
        function=recall,
    ),
    binary(
        name="f1",
        title=gettext_noop("F1 score"),
        description=gettext_noop(
            "The harmonic mean of precision and recall, which is high only when both are."
        ),
        formula=r"\frac{2\,TP}{2\,TP+FP+FN}",
        function=f1,
    ),
    classes(
        name="f1_macro",
        title=gettext_noop("Macro F1 score"),
        description=gettext_noop(
            "The F1 score of each class, averaged so that rare classes count as much as common "
            "ones."
        ),
        formula=r"\frac{1}{C}\sum_{c=1}^{C}\frac{2\,TP_c}{2\,TP_c+FP_c+FN_c}",
        function=f1_macro,
    ),
    classes(
        name="f1_micro",
        title=gettext_noop("Micro F1 score"),
        description=gettext_noop("The F1 score of the hits and misses of all classes together."),
        formula=r"\frac{2\sum_c TP_c}{\sum_c(2\,TP_c+FP_c+FN_c)}",
        function=f1_micro,
    ),
    classes(
        name="f1_weighted",
        title=gettext_noop("Weighted F1 score"),
        description=gettext_noop(
            "The F1 score of each class, averaged by how common the class is."
        ),
        formula=r"\sum_{c=1}^{C}\frac{n_c}{n}\cdot\frac{2\,TP_c}{2\,TP_c+FP_c+FN_c}",
        function=f1_weighted,
    ),
    agreement(
        name="mcc",
        title=gettext_noop("Matthews correlation coefficient"),
        description=gettext_noop(
            "The correlation of predicted and true classes: 1 is perfect, and 0 is chance."
        ),
        formula=(
            r"\frac{n\sum_c TP_c-\sum_c n_c\hat n_c}"
            r"{\sqrt{(n^2-\sum_c n_c^2)(n^2-\sum_c\hat n_c^2)}}"
        ),
        function=mcc,
    ),
    agreement(
        name="kappa",
        title=gettext_noop("Cohen's kappa"),
        description=gettext_noop(
            "Accuracy beyond the agreement expected by chance: 1 is perfect, and 0 is chance."
        ),
        formula=r"\frac{p_o-p_e}{1-p_e}",
        function=kappa,
    ),
    agreement(
        name="quadratic_kappa",
        title=gettext_noop("Quadratic weighted kappa"),
        description=gettext_noop(
            "Agreement beyond chance for ordered classes, where a miss costs its distance squared."
        ),
        formula=r"1-\frac{\sum_{a,b}(a-b)^2\,O_{ab}}{\sum_{a,b}(a-b)^2\,E_{ab}}",
        function=quadratic_kappa,
        needs_order=True,
    ),
    classes(
        name="hamming_loss",
        title=gettext_noop("Hamming loss"),
        description=gettext_noop("The share of single labels that are wrong, over all rows."),
        formula=r"\frac{1}{nL}\sum_{i=1}^{n}\sum_{l=1}^{L}[\hat y_{il}\ne y_{il}]",
        function=mean_of(wrong_labels),
        row_values=wrong_labels,
        task="multilabel",
        higher_is_better=False,
    ),
    classes(
        name="payoff",
        title=gettext_noop("Total payoff"),
        description=gettext_noop(
            "The sum of what each chosen action gains or loses, given the row's true class."
        ),
        formula=r"\sum_{i=1}^{n}P(y_i,a_i)",
        function=payoff,
        row_values=gains,
        takes="actions",
        parameters=(PAYOFF,),
        several_targets=False,
    ),
)
