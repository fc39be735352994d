"""Is the gap between training and validation scores over the folds more than chance?"""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.messages import Message, Refused

MIN_FOLDS = 3
MAX_FOLDS = 1000
MAX_SCORE = 1e100
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")
# What Python, NumPy and R print around a list of numbers.
WRAPPING = re.compile(r"^\s*\[\d+\](?=\s+\S)|np\.float\d+|(np\.)?array|\bc(?=\()|[][()]", re.M)


@dataclass(frozen=True)
class FoldTest:
    """Two-sided paired tests, and the 95% interval of the mean of training minus validation.

    A value that these scores leave undefined is None: t when the gap is the same in every fold,
    Wilcoxon's W when it is zero in every fold.
    """

    t: float | None
    t_p: float | None
    wilcoxon_w: float | None
    wilcoxon_p: float | None
    low: float | None
    high: float | None


def parse_folds(train: str, validation: str) -> tuple[list[float], list[float]]:
    """Two lists of scores as typed or pasted, one score a fold. Raises Refused."""
    scores = _parse(train), _parse(validation)
    _check(*scores)
    return scores


def _parse(text: str) -> list[float]:
    if len(text) > 50 * MAX_FOLDS:
        raise Refused(_too_many())
    text = WRAPPING.sub(" ", text.replace("−", "-")).strip().rstrip(",;")
    spaced = [item.removesuffix(",") for item in re.split(r"\s*;\s*|\s+", text)]
    if len(spaced) > 1 and all(map(DECIMAL_COMMA.fullmatch, spaced)):
        return [float(item.replace(",", ".")) for item in spaced]
    if re.fullmatch(r"-?[01],\d+(,-?[01],\d+)*", text) and re.search(r",\d\d", text):
        raise Refused(
            Message(
                "In “%(text)s” commas seem to mark both decimals and folds. Write the scores "
                "like 0.90, 0.92, 0.91.",
                {"text": text[:40]},
            )
        )
    items = re.split(r"\s*[,;]\s*|\s+", text) if text else []
    for fold, item in enumerate(items, 1):
        if not NUMBER.fullmatch(item):
            raise Refused(
                Message(
                    "The score of fold %(fold)s, “%(value)s”, is not a number. Write the scores "
                    "like 0.90, 0.92, 0.91.",
                    {"fold": fold, "value": item[:40]},
                )
            )
    return [float(item) for item in items]


def _too_many() -> Message:
    return Message("Give scores for at most %(most)s folds.", {"most": MAX_FOLDS})


def _check(train: Sequence[float], validation: Sequence[float]) -> None:
    if len(train) != len(validation):
        raise Refused(
            Message(
                "There are %(train)s training scores and %(validation)s validation scores. Give "
                "one of each for every fold.",
                {"train": len(train), "validation": len(validation)},
            )
        )
    if len(train) < MIN_FOLDS:
        raise Refused(
            Message(
                "The tests need scores from at least %(least)s folds; you gave %(count)s. Five or "
                "ten folds are usual.",
                {"least": MIN_FOLDS, "count": len(train)},
            )
        )
    if len(train) > MAX_FOLDS:
        raise Refused(_too_many())
    if not all(abs(score) < MAX_SCORE for score in (*train, *validation)):
        raise Refused(Message("A fold's score is infinite or far too large. Check the scores."))


def compare_folds(train: Sequence[float], validation: Sequence[float]) -> FoldTest:
    """SciPy's paired t test and Wilcoxon's signed-rank test. Refuses lists as parse_folds does."""
    from scipy import stats

    _check(train, validation)
    scale = float(np.abs([train, validation]).max()) or 1.0
    # 0.9 - 0.8 and 0.8 - 0.7 differ in floating point; they must count as one gap.
    unit = 10.0 ** max(np.ceil(np.log10(scale)), -300)
    gaps = np.round(np.subtract(train, validation) / unit, 12)
    t = t_p = w = w_p = None
    low = high = float(gaps[0] * unit)
    with warnings.catch_warnings(action="ignore"):
        if np.ptp(gaps) > 0:
            paired = stats.ttest_1samp(gaps, 0)
            t, t_p = float(paired.statistic), float(paired.pvalue)
            low, high = (float(end * unit) for end in paired.confidence_interval(0.95))
        if gaps.any():
            ranked = stats.wilcoxon(gaps)
            w, w_p = float(ranked.statistic), float(ranked.pvalue)
    return FoldTest(t, t_p, w, w_p, low, high)
