"""How small a difference a test set can resolve, before anyone has submitted."""

from dataclasses import dataclass

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.messages import Message
from scoring.metrics import METRICS
from scoring.metrics.base import Array
from scoring.statistics.bootstrap import Board, board_rows, bootstrap, count_units

PAIRS = 8
RESAMPLES = 200
MOST_CELLS = 50_000
CONFUSED = 0.3  # of rows, a simulated classifier answers with the class of some other row


@dataclass(frozen=True)
class Resolution:
    n_rows: int
    score: float
    difference: float

    @property
    def message(self) -> Message:
        return Message(
            "With %(rows)s rows deciding the result, two good models that score near %(score)s "
            "must differ by about %(difference)s before this test set can tell them apart.",
            {
                "rows": self.n_rows,
                "score": _digits(self.score, 3),
                "difference": _digits(self.difference, 2),
            },
        )


def _digits(value: float, digits: int) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def resolution(key: AnswerKey) -> Resolution | None:
    """1.96 standard errors of the gap between simulated models that share half their mistakes."""
    board: Board = "private" if key.private.any() else "public"
    rows = board_rows(key, board)
    if key.config.metric not in METRICS or len(rows) < 2:
        return None
    rng = np.random.default_rng(0)
    most = max(1000, MOST_CELLS // len(key.prediction_columns))
    part = key.take(np.sort(rng.permutation(rows)[:most]))
    models = []
    for _ in range(PAIRS):
        common = _simulated(part, rng)
        own = rng.random(part.n_rows) < 0.5
        other = common.copy()
        other[own] = _simulated(part, rng)[own]
        models += [common, other]
    estimates = bootstrap(part, board, models, 0, RESAMPLES)
    gaps = np.array([e.replicates for e in estimates[::2]]) - [
        e.replicates for e in estimates[1::2]
    ]
    score = float(np.median([estimate.score for estimate in estimates]))
    if not np.isfinite(score) or not np.isfinite(gaps).any(axis=1).all():
        return None
    error = float(np.sqrt(np.ma.masked_invalid(gaps).var(axis=1).mean()))
    growth = len(rows) / part.n_rows
    total = growth if key.metric.takes == "actions" else 1  # a payoff is a sum, not a mean
    # Groups are no more numerous for having more rows.
    shrink = np.sqrt(count_units(key, board) / count_units(part, board))
    return Resolution(len(rows), score * total, 1.96 * error * total / shrink) if error else None


def _simulated(key: AnswerKey, rng: np.random.Generator) -> Array:
    truth, takes = key.truth, key.metric.takes
    others = truth[rng.permutation(key.n_rows)]
    if takes == "numbers":
        return np.asarray(0.7 * truth + 0.3 * others)
    guesses = truth.copy()
    confused = rng.random(key.n_rows) < CONFUSED
    guesses[confused] = others[confused]
    if takes == "actions":
        assert key.settings.payoff is not None
        return np.asarray(key.settings.payoff.argmax(axis=1)[guesses])
    if takes not in ("probabilities", "scores"):
        return guesses
    if truth.ndim == 1 and key.settings.n_classes > 2:
        odds = np.exp(rng.normal(3.0 * (guesses[:, None] == np.arange(key.settings.n_classes))))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
    logits = rng.normal(np.where(guesses == key.settings.positive, 1.5, -1.5))
    return np.asarray(1 / (1 + np.exp(-logits)))
