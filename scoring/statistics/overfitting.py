"""Hints from a model's training and test scores. They are rules of thumb, not tests."""

from dataclasses import dataclass
from typing import Literal

from scoring.messages import Message
from scoring.metrics import Metric
from scoring.ranking import loss

Verdict = Literal["small", "overfitting", "borderline", "underfitting", "common"]

COMMON_GAP = 0.1
LARGE_GAP = 0.2
SMALL_TRAINING_SET = 100
WELL_ABOVE = 1.2
LEAST_SHORTFALL = 0.05  # of a score whose best value is 1

HINTS: dict[Verdict, Message] = {
    "small": Message(
        "The training set is small, so this gap varies a lot by chance and supports no verdict."
    ),
    "overfitting": Message(
        "The gap is over 20%, which suggests overfitting. Try a simpler or more regularised model."
    ),
    "borderline": Message(
        "The gap is between 10% and 20%: more than is common, but no clear sign of overfitting."
    ),
    "underfitting": Message(
        "The gap is small, but both scores fall well short of what is known to be possible, which "
        "hints at underfitting. Try a more flexible model or better features."
    ),
    "common": Message("The gap is under 10%, which is common and no sign of overfitting."),
}


@dataclass(frozen=True)
class Gap:
    """`relative` is positive when the test score is worse, and None if the training score is 0."""

    relative: float | None
    formula: Message
    verdict: Verdict

    @property
    def hint(self) -> Message:
        return HINTS[self.verdict]


def relative_gap(
    metric: Metric, train: float, test: float, n_train: int, reference: float | None = None
) -> Gap | None:
    """`reference` is the best baseline's score or the known noise. None for a total payoff.

    A total grows with the number of rows, so two of them cannot be compared.
    """
    if metric.takes == "actions":
        return None
    higher = metric.higher_is_better
    worse_by = loss(test, higher) - loss(train, higher)
    verdict: Verdict = "common"
    if n_train < SMALL_TRAINING_SET:
        verdict = "small"
    elif round(worse_by - LARGE_GAP * abs(train), 12) > 0:
        verdict = "overfitting"
    elif worse_by > 0 and round(worse_by - COMMON_GAP * abs(train), 12) >= 0:
        verdict = "borderline"
    elif reference is not None and all(_falls_short(s, reference, higher) for s in (train, test)):
        verdict = "underfitting"
    if higher:
        formula = Message("(training − test) / |training|")
    else:
        formula = Message("(test − training) / |training|")
    relative = worse_by / abs(train) if train else None if worse_by else 0.0
    return Gap(relative, formula, verdict)


def _falls_short(score: float, reference: float, higher_is_better: bool) -> bool:
    if not higher_is_better:
        return score > WELL_ABOVE * reference
    return 1 - score > WELL_ABOVE * (1 - reference) and reference - score >= LEAST_SHORTFALL
