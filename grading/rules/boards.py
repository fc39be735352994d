"""The scores that a rule compares a team with."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any, TypeVar

from scoring.ranking import TIE, loss, shared_ranks, tied

T = TypeVar("T")


@dataclass(frozen=True)
class Board:
    """On-time work alone, so that late work moves nobody's rank."""

    higher_is_better: bool
    decimals: int
    teams: Mapping[int, float]
    baselines: Mapping[str, float]
    as_shown: bool = False  # lines read the scores as students see them
    memo: dict[object, Any] = field(default_factory=dict)

    def once(self, rule: object, derive: Callable[["Board"], T]) -> T:
        """What a rule derives from the board is the same for every team."""
        derived: T | None = self.memo.get(rule)
        if derived is None:
            derived = self.memo[rule] = derive(self)
        return derived

    def loss(self, score: float) -> float:
        return loss(score, self.higher_is_better)

    def position(self, score: float) -> float:
        """Along a line. A steep one would spell out the decimals that the board hides."""
        return self.loss(round(score, self.decimals) if self.as_shown else score)

    def show(self, score: float) -> str:
        return f"{score:.{self.decimals}{'f' if abs(score) < 1e12 else 'e'}}"

    @cached_property
    def ordered(self) -> list[float]:
        return sorted(self.teams.values(), key=self.loss)

    @cached_property
    def ranks(self) -> dict[float, int]:
        return dict(zip(self.ordered, shared_ranks(self.ordered), strict=True))

    @cached_property
    def median(self) -> float:
        return median(self.ordered)

    def reaches(self, score: float, bar: float, ties_count: bool = True) -> bool:
        return ties_count if tied(score, bar) else (score > bar) == self.higher_is_better

    def rank(self, score: float, team: int) -> int:
        """Late work gets the rank that it would have had among the other teams."""
        own = self.teams.get(team)
        if own == score:
            return self.ranks[score]
        better = bisect_left(self.ordered, self.loss(score) - abs(score) * TIE, key=self.loss)
        return better + 1 - (own is not None and not self.reaches(score, own))

    def rival(self, place: int, team: int) -> float | None:
        """The score to match for that place: the one that holds it among the other teams."""
        own = self.teams.get(team)
        if place > len(self.ordered):
            return None
        if own is None or self.loss(own) > self.loss(self.ordered[place - 1]):
            return self.ordered[place - 1]
        return self.ordered[place] if place < len(self.ordered) else None
