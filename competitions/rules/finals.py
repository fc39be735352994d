"""Which of a team's submissions stand for it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from scoring.ranking import best_first


class Candidate(NamedTuple):
    """A scored, valid submission that is not practice."""

    id: int
    received_at: datetime
    public: float
    private: float | None
    selected: bool
    withheld: bool = False  # under the Ladder, `public` is an earlier submission's


def by_public(candidates: Iterable[Candidate], higher_is_better: bool) -> list[Candidate]:
    return best_first(
        candidates, lambda c: (c.public, c.withheld, c.received_at, c.id), higher_is_better
    )


def finals(candidates: Iterable[Candidate], slots: int, higher_is_better: bool) -> list[Candidate]:
    """The team's selections, with empty slots filled from its best public scores."""
    ordered = by_public(candidates, higher_is_better)
    return sorted(ordered, key=lambda c: not c.selected)[:slots]


def counting(chosen: Sequence[Candidate], higher_is_better: bool) -> Candidate | None:
    """The final submission with the best private score."""
    ordered = best_first(chosen, lambda c: (c.private, c.received_at, c.id), higher_is_better)
    return ordered[0] if ordered else None
