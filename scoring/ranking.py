"""The one place that knows which of two scores is better."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
TIE = 1e-12


def loss(score: float, higher_is_better: bool) -> float:
    """The score, turned so that lower is better."""
    return -score if higher_is_better else score


def best_first(
    items: Iterable[T], key: Callable[[T], tuple[Any, ...]], higher_is_better: bool
) -> list[T]:
    """Order by `key`: a score, then what breaks ties. Items with no finite score are left out."""
    keyed = (
        ((loss(score, higher_is_better), *rest), item)
        for item in items
        for score, *rest in [key(item)]
        if score is not None and math.isfinite(score)
    )
    return [item for _, item in sorted(keyed, key=lambda pair: pair[0])]


def tied(a: float, b: float) -> bool:
    """Equal but for the order in which floats were summed."""
    return math.isclose(a, b, rel_tol=TIE, abs_tol=0)


def shared_ranks(ordered_scores: Sequence[float]) -> list[int]:
    """Ranks for grades, from scores that are best first: tied scores share the better rank."""
    ranks: list[int] = []
    for place, score in enumerate(ordered_scores, 1):
        shares = bool(ranks) and tied(score, ordered_scores[ranks[-1] - 1])
        ranks.append(ranks[-1] if shares else place)
    return ranks
