"""Something to reach: a number, a baseline, the median or a place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from grading.rules.boards import Board
from grading.rules.cases import Reading, Undecided
from grading.rules.numbers import as_typed
from scoring.messages import Message
from scoring.ranking import tied

CONSTANT = ""  # the name of the baseline that Referee adds


@dataclass(frozen=True)
class Bar:
    """In JSON, {kind: value}. The median and the last place have the value true."""

    kind: str  # score, baseline, median, place or last
    value: Any = True

    def to_json(self) -> dict[str, Any]:
        return {self.kind: self.value}

    @cached_property
    def name(self) -> Message:
        match self.kind:
            case "score":
                return Message("a score of %(score)s", {"score": as_typed(self.value)})
            case "baseline" if self.value == CONSTANT:
                return Message("the constant baseline")
            case "baseline":
                return Message("the baseline “%(name)s”", {"name": self.value})
            case "median":
                return Message("the class median")
            case "place":
                return Message("place %(place)s", {"place": self.value})
        return Message("the last place")

    def score_on(self, board: Board) -> float:
        """A place beyond the last is the last."""
        match self.kind:
            case "score":
                return float(self.value)
            case "baseline" if self.value not in board.baselines:
                raise Undecided(Message("There is no score yet for %(bar)s.", {"bar": self.name}))
            case "baseline":
                return board.baselines[self.value]
            case "median":
                return board.median
            case "place":
                return board.ordered[min(int(self.value), len(board.ordered)) - 1]
        return board.ordered[-1]


class Anchor(NamedTuple):
    at: Bar
    points: float

    def to_json(self) -> dict[str, Any]:
        return {"at": self.at.to_json(), "points": self.points}


def clears(reading: Reading, needed: float, ties_count: bool, tolerance: float) -> bool:
    eased = needed - tolerance if reading.board.higher_is_better else needed + tolerance
    return reading.board.reaches(reading.score, eased, ties_count)


def attempt(
    reading: Reading, bar: Bar, ties_count: bool, tolerance: float
) -> tuple[bool, Callable[[], Message]]:
    """Whether the score reaches the bar, and a sentence that says so."""
    board = reading.board
    needed = board.rival(bar.value, reading.team) if bar.kind == "place" else bar.score_on(board)
    reached = needed is None or clears(reading, needed, ties_count, tolerance)

    def why() -> Message:
        outright = needed is None or board.reaches(reading.score, needed, ties_count)
        if needed is None or bar.kind == "place":
            return _about_place(reading, bar.value, reached, outright)
        return _about_score(reading, bar, needed, reached, outright, tolerance)

    return reached, why


def _about_score(
    reading: Reading, bar: Bar, needed: float, reached: bool, outright: bool, tolerance: float
) -> Message:
    board, target = reading.board, bar.name
    if bar.kind != "score":
        target = Message("%(bar)s (%(score)s)", {"bar": target, "score": board.show(needed)})
    values = reading.values | {"bar": target}
    if outright:
        return Message("The %(what)s, %(score)s, reaches %(bar)s.", values)
    if reached:
        return Message("The %(what)s, %(score)s, is within the tolerance of %(bar)s.", values)
    if tied(reading.score, needed):
        return Message("The %(what)s, %(score)s, ties with %(bar)s, and ties do not count.", values)
    if values["score"] == board.show(needed):
        return Message("The %(what)s, %(score)s, misses %(bar)s in a later decimal.", values)
    if tolerance:
        return Message("The %(what)s, %(score)s, misses %(bar)s, even with the tolerance.", values)
    return Message("The %(what)s, %(score)s, misses %(bar)s.", values)


def _about_place(reading: Reading, place: int, reached: bool, outright: bool) -> Message:
    rank = reading.board.rank(reading.score, reading.team)
    values = reading.values | {"rank": rank, "place": place}
    if outright:
        return Message(
            "The %(what)s, %(score)s, is in place %(rank)s, within the top %(place)s.", values
        )
    if reached:
        return Message(
            "The %(what)s, %(score)s, is within the tolerance of place %(place)s.", values
        )
    if rank <= place:
        return Message(
            "The %(what)s, %(score)s, is in a tie that runs past the top %(place)s, and ties do "
            "not count.",
            values,
        )
    return Message(
        "The %(what)s, %(score)s, is in place %(rank)s, outside the top %(place)s.", values
    )
