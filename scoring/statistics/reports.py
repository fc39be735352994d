"""Where predictions go wrong. Every function takes a key and predictions over the same rows.

Residuals, the confusion matrix, the ROC curve and the blend are summaries. The rest name rows, and
so give their labels away.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.metrics.base import Array, Floats
from scoring.metrics.probabilities import UNIT_INTERVAL, likeliest
from scoring.statistics.rows import row_losses

MOST_BINS = 30
MOST_CLASSES = 20
ROC_POINTS = 40
ROWS_A_POINT = 10
MOST_POINTS = 500


@dataclass(frozen=True)
class Histogram:
    """The first and last bins also hold everything beyond them."""

    edges: list[float]
    counts: list[int]


@dataclass(frozen=True)
class Confusion:
    """`counts[true][predicted]`. With many classes, only the most frequent are shown."""

    classes: list[str]
    counts: list[list[int]]


@dataclass(frozen=True)
class HardRow:
    id: str
    observed: str
    loss: float


def residuals(key: AnswerKey, predictions: Array) -> Histogram | None:
    """Observed minus predicted, in bins that are centred on zero."""
    if key.metric.takes != "numbers":
        return None
    errors = np.ravel(key.truth - predictions)
    reach = float(f"{np.quantile(np.abs(errors), 0.99) or 1:.2g}")
    bins = 2 * int(np.clip(np.sqrt(len(errors)) / 2, 2, MOST_BINS / 2))
    counts, edges = np.histogram(np.clip(errors, -reach, reach), bins, (-reach, reach))
    return Histogram(edges.tolist(), counts.tolist())


def predicted_classes(key: AnswerKey, predictions: Array) -> Array | None:
    takes = key.metric.takes
    if key.truth.ndim > 1 or takes not in ("labels", "probabilities", "scores"):
        return None
    if takes == "labels":
        return predictions
    if predictions.ndim == 1 and UNIT_INTERVAL.outside(predictions).any():
        return None  # scores on some scale of their own have no natural threshold
    return likeliest(key.truth, predictions, key.settings)


def confusion(key: AnswerKey, predictions: Array) -> Confusion | None:
    """Probabilities count as their likeliest class."""
    if (predicted := predicted_classes(key, predictions)) is None:
        return None
    size = len(key.classes)
    shown = np.sort(
        np.argsort(-np.bincount(key.truth, minlength=size), kind="stable")[:MOST_CLASSES]
    )
    counts = [np.bincount(predicted[key.truth == c], minlength=size)[shown].tolist() for c in shown]
    return Confusion([key.classes[c] for c in shown], counts)


def roc_curve(key: AnswerKey, predictions: Array) -> list[tuple[float, float]] | None:
    """False and true positive rates, for two classes.

    Points are many rows apart: a curve with a step for each row would spell out the labels.
    """
    if key.metric.takes not in ("probabilities", "scores") or predictions.ndim > 1:
        return None
    order = np.argsort(-predictions, kind="stable")
    positive = key.truth[order] == key.settings.positive
    weights = np.ones(len(order)) if key.weights is None else key.weights[order]
    true, false = np.cumsum(weights * positive), np.cumsum(weights * ~positive)
    if not (true[-1] and false[-1]):
        return None
    step, last = max(ROWS_A_POINT, len(order) // ROC_POINTS), len(order) - 1
    cuts = np.flatnonzero(np.diff(predictions[order]))  # a threshold cannot part equal scores
    kept = [-1]
    while (at := cuts.searchsorted(kept[-1] + step)) < len(cuts) and cuts[at] <= last - step:
        kept.append(int(cuts[at]))
    rates = [(float(false[i] / false[-1]), float(true[i] / true[-1])) for i in (*kept[1:], last)]
    return [(0.0, 0.0), *rates]


def blend(key: AnswerKey, predictions: Sequence[Array]) -> Array | None:
    """The average of predictions given best first: a mean, a mean rank or a vote."""
    takes = key.metric.takes
    if takes in ("numbers", "probabilities"):
        return np.asarray(sum(predictions) / len(predictions))
    if takes == "scores":  # each team's scores have a scale of their own
        return np.asarray(sum(map(_ranks, predictions)) / len(predictions))
    if takes not in ("labels", "actions"):
        return None
    ballots = np.array(predictions)
    support = np.array([(ballots == ballot).sum(axis=0) for ballot in ballots])
    return np.asarray(np.take_along_axis(ballots, support.argmax(axis=0)[None], axis=0)[0])


def _ranks(scores: Array) -> Floats:
    """From 0 to 1 within each column. Equal scores share a rank."""
    if scores.ndim == 2:
        return np.column_stack([_ranks(column) for column in scores.T])
    ordered = np.sort(scores)
    places = ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")
    return np.asarray(places / (2 * len(scores)))


def predicted_against_observed(
    key: AnswerKey, predictions: Array
) -> list[tuple[float, float]] | None:
    """Observed and predicted values of evenly spaced rows, for the first target."""
    if key.metric.takes != "numbers":
        return None
    step = -(-key.n_rows // MOST_POINTS)
    observed, predicted = (a.reshape(key.n_rows, -1)[::step, 0] for a in (key.truth, predictions))
    return list(zip(observed.tolist(), predicted.tolist(), strict=True))


def hardest_rows(key: AnswerKey, predictions: Iterable[Array], count: int = 20) -> list[HardRow]:
    """The rows with the greatest mean loss over the teams, whose predictions are read one by one.

    Each team's losses count by rank, so that one wild submission cannot choose the rows.
    """
    if key.metric.takes == "clusters":
        return []
    ranks, total, teams = np.zeros(key.n_rows), np.zeros(key.n_rows), 0
    for values in predictions:
        losses = (_misplacement if key.metric.takes == "scores" else row_losses)(key, values)
        ranks += _ranks(losses)
        total += losses
        teams += 1
    hardest = np.argsort(-ranks, kind="stable")[: count if teams else 0]
    return [
        HardRow(str(key.ids[row].as_py()), _observed(key, row), float(total[row] / teams))
        for row in map(int, hardest)
    ]


def _misplacement(key: AnswerKey, scores: Array) -> Floats:
    """How far each row's score ranks from the end where it belongs: 0 to 1."""
    ranks = _ranks(scores)
    if scores.ndim > key.truth.ndim:
        return np.asarray(1 - ranks[np.arange(key.n_rows), key.truth])
    wrongness = np.where(key.truth == key.settings.positive, 1 - ranks, ranks)
    return np.asarray(wrongness.reshape(key.n_rows, -1).mean(axis=1))


def _observed(key: AnswerKey, row: int) -> str:
    value = key.truth[row]
    if key.metric.takes == "rankings":
        return str(key.target_text[0][row].as_py())
    if key.metric.takes == "numbers" or key.truth.ndim == 2:
        return ", ".join(f"{float(number):.6g}" for number in np.ravel(value))
    return key.classes[int(value)]
