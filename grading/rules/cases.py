"""What a rule is given: one student's work, and the class around it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from grading.rules.boards import Board
from scoring.messages import Message

Key = TypeVar("Key")
SCORE_NAMES = {
    "private": Message("private score"),
    "public": Message("public score"),
    "mean": Message("mean of the public and private scores"),
}


class Undecided(Exception):
    """A score that the grade needs does not exist yet. No number is better than a wrong one."""

    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


class Work(NamedTuple):
    """A submission that can stand for a team, or a baseline."""

    submission_id: int
    public: float
    private: float | None
    late: timedelta = timedelta(0)

    def on(self, board: str) -> float | None:
        if board == "public":
            return self.public
        if board == "private" or self.private is None:
            return self.private
        return self.public / 2 + self.private / 2


class Marked(NamedTuple):
    value: float
    comment: str = ""


@dataclass(frozen=True)
class Cohort:
    """The class's work. A provisional one holds the public board and no private score."""

    higher_is_better: bool
    decimals: int
    zone: ZoneInfo
    on_time: Mapping[int, Work]
    late: Mapping[int, list[Work]]
    baselines: Mapping[str, Work]
    # For each date that a rule asks for, each team's best public score by then.
    best_by: Mapping[datetime, Mapping[int, float]]
    provisional: bool = False
    _boards: dict[str | datetime, Board] = field(default_factory=dict, init=False)

    def board(self, which: str | datetime) -> Board:
        """The public, private or mean board, or the public one as it stood at a date."""
        if which not in self._boards:
            name = which if isinstance(which, str) else "public"
            self._boards[which] = Board(
                self.higher_is_better,
                self.decimals,
                _scores(self.on_time, name) if isinstance(which, str) else self.best_by[which],
                _scores(self.baselines, name),
                self.provisional,
            )
        return self._boards[which]


def _scores(works: Mapping[Key, Work], board: str) -> dict[Key, float]:
    return {key: score for key, work in works.items() if (score := work.on(board)) is not None}


class Reading(NamedTuple):
    """A team's score on one board."""

    board: Board
    team: int
    score: float
    name: Message

    @property
    def values(self) -> dict[str, Any]:
        """For a sentence that starts "The %(what)s, %(score)s,"."""
        return {"what": self.name, "score": self.board.show(self.score)}


class Case(NamedTuple):
    cohort: Cohort
    team: int
    work: Work
    marks: Mapping[str, Marked]

    def read(self, name: str) -> Reading:
        name = "public" if self.cohort.provisional else name
        score, board = self.work.on(name), self.cohort.board(name)
        if score is None:
            raise Undecided(Message("A final submission has no private score yet."))
        if not board.teams:  # everybody was late
            board = replace(board, teams={self.team: score}, memo={})
        return Reading(board, self.team, score, SCORE_NAMES[name])
