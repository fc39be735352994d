"""Something to reach: a number, a baseline, the median or a place."""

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


def attempt(reading: Reading, bar: Bar, ties_count: bool, tolerance: float) -> tuple[bool, Message]:
    """Whether the score reaches the bar, and a sentence that says so."""
    board, score = reading.board, reading.score
    if bar.kind == "place":
        return _attempt_place(reading, bar.value, ties_count, tolerance)
    needed = bar.score_on(board)
    reached = clears(reading, needed, ties_count, tolerance)
    target = bar.name
    if bar.kind != "score":
        target = Message("%(bar)s (%(score)s)", {"bar": target, "score": board.show(needed)})
    values: dict[str, Any] = {"what": reading.name, "score": board.show(score), "bar": target}
    if reached and board.reaches(score, needed, ties_count):
        why = Message("The %(what)s, %(score)s, reaches %(bar)s.", values)
    elif reached:
        why = Message("The %(what)s, %(score)s, is within the tolerance of %(bar)s.", values)
    elif tied(score, needed):
        why = Message("The %(what)s, %(score)s, ties with %(bar)s, and ties do not count.", values)
    elif values["score"] == board.show(needed):
        why = Message("The %(what)s, %(score)s, misses %(bar)s in a later decimal.", values)
    elif tolerance:
        why = Message("The %(what)s, %(score)s, misses %(bar)s, even with the tolerance.", values)
    else:
        why = Message("The %(what)s, %(score)s, misses %(bar)s.", values)
    return reached, why


def _attempt_place(
    reading: Reading, place: int, ties_count: bool, tolerance: float
) -> tuple[bool, Message]:
    board, score = reading.board, reading.score
    rival, rank = board.rival(place, reading.team), board.rank(score, reading.team)
    values: dict[str, Any] = {
        "what": reading.name,
        "score": board.show(score),
        "rank": rank,
        "place": place,
    }
    if rival is None or board.reaches(score, rival, ties_count):
        return True, Message(
            "The %(what)s, %(score)s, is in place %(rank)s, within the top %(place)s.", values
        )
    if clears(reading, rival, ties_count, tolerance):
        return True, Message(
            "The %(what)s, %(score)s, is within the tolerance of place %(place)s.", values
        )
    if rank <= place:
        return False, Message(
            "The %(what)s, %(score)s, is in a tie that runs past the top %(place)s, and ties do "
            "not count.",
            values,
        )
    return False, Message(
        "The %(what)s, %(score)s, is in place %(rank)s, outside the top %(place)s.", values
    )
