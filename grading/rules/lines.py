"""Points that follow straight lines between anchors, over score or rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from math import inf
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from grading.rules import base
from grading.rules.bars import Anchor, Bar
from grading.rules.base import Outcome, Rule, register
from grading.rules.boards import Board
from grading.rules.cases import SCORE_NAMES, Case, Reading
from grading.rules.fields import AnchorsField, Number
from grading.rules.numbers import plain
from grading.rules.settings import setting
from scoring.messages import Message
from scoring.ranking import loss, tied

# Where two anchors cross, the firmer one stays. Those not listed move with the class.
FIRMNESS = {"score": {"score": 2, "baseline": 1}, "rank": {"score": 3, "baseline": 2, "place": 1}}


class Knot(NamedTuple):
    """An anchor, placed on an axis along which lower is better."""

    x: float
    points: float
    bar: Bar  # the anchor that fixed x: another's, where they crossed
    name: Message


@register
@dataclass(frozen=True, kw_only=True)
class Line(Rule):
    name = "line"
    title = Message("Line")
    summary = _("Points that rise in a straight line between anchors, by score or by rank.")
    example = {"anchors": [{"at": {"last": True}, "points": 0}, {"at": {"place": 1}, "points": 10}]}

    anchors: tuple[Anchor, ...] = setting(AnchorsField(label=_("anchors")))
    over: str = setting(
        forms.ChoiceField(
            label=_("linear in"), choices=[("score", _("Score")), ("rank", _("Rank"))]
        ),
        "score",
    )
    board: str = setting(base.BOARD, "private")
    below: float | None = setting(
        Number(
            label=_("points below the lowest anchor"),
            required=False,
            help_text=_("Leave empty to give that anchor's points."),
        ),
        None,
    )

    def apply(self, case: Case) -> Outcome:
        reading = case.read(self.board)
        knots = reading.board.once(self, self._knots)
        x = self._locate(reading, knots)
        lower = upper = None
        for knot in knots:
            if x <= knot.x or tied(x, knot.x):
                lower, upper = knot, None if tied(x, knot.x) else upper
                break
            upper = knot
        if lower and upper:
            share = (lower.x - x) / (lower.x - upper.x)
            points = lower.points + share * (upper.points - lower.points)
        elif lower:
            points = lower.points
        else:
            points = knots[-1].points if self.below is None else self.below
        return Outcome(points, lambda: _noting_steps(self._why(reading, lower, upper), knots))

    def _why(self, reading: Reading, lower: Knot | None, upper: Knot | None) -> Message:
        """`lower` is the best anchor that the score reaches, and `upper` the next."""
        subject = Message("The %(what)s, %(score)s,", reading.values)
        if self.over == "rank":
            values = reading.values | {"rank": reading.board.rank(reading.score, reading.team)}
            subject = Message("Place %(rank)s, from a %(what)s of %(score)s,", values)
        nearest = lower or upper
        assert nearest
        values = {"subject": subject, "anchor": nearest.name}
        if not lower:
            return Message("%(subject)s misses %(anchor)s.", values)
        if not upper:
            return Message("%(subject)s reaches %(anchor)s.", values)
        return Message(
            "%(subject)s lies between %(anchor)s, worth %(from)s, and %(upper)s, worth %(to)s.",
            values | {"upper": upper.name, "from": plain(lower.points), "to": plain(upper.points)},
        )

    def _knots(self, board: Board) -> list[Knot]:
        """Best first. An anchor that crosses a firmer one moves onto it, which makes a step."""
        placed: list[Knot] = []
        firmness = FIRMNESS[self.over]
        for bar, points in sorted(
            self.anchors, key=lambda one: (-firmness.get(one.at.kind, 0), -one.points)
        ):
            knot = self._knot(board, bar, points)
            for other in placed:
                gap = (knot.x - other.x) * (points - other.points)
                if gap > 0 or (points != other.points and tied(knot.x, other.x)):
                    knot = other._replace(points=points)
            placed.append(knot)
        return sorted(placed, key=lambda knot: (knot.x, -knot.points))

    def _knot(self, board: Board, bar: Bar, points: float) -> Knot:
        count = len(board.ordered)
        if self.over == "rank" and bar.kind in ("place", "median", "last"):
            x = {"place": bar.value, "median": (count + 1) / 2, "last": count}[bar.kind]
            shown = "" if bar.kind == "place" else plain(x)
        else:
            score = bar.score_on(board)
            x, shown = board.position(score), "" if bar.kind == "score" else board.show(score)
            if self.over == "rank":  # the rank of the last team that reaches it
                ranks = (rank for one, rank in board.ranks.items() if board.reaches(one, score))
                x = max(ranks, default=0)
        name = Message("%(bar)s (%(score)s)", {"bar": bar.name, "score": shown})
        return Knot(x, points, bar, name if shown else bar.name)

    def _locate(self, reading: Reading, knots: Sequence[Knot]) -> float:
        board, score = reading.board, reading.score
        x = board.position(score) if self.over == "score" else board.rank(score, reading.team)
        # Late work holds no place, so it can fall between those of the board.
        for knot in knots:
            if knot.bar.kind == "last":
                x = min(x, knot.x)
            elif self.over == "rank" and knot.bar.kind in ("score", "baseline"):
                reached = board.reaches(score, knot.bar.score_on(board))
                x = min(x, knot.x) if reached else max(x, knot.x + 0.5)
        return x

    def describe(self) -> Message:
        parts = [
            Message("%(points)s at %(bar)s", {"points": plain(points), "bar": bar.name})
            for bar, points in sorted(self.anchors, key=lambda one: one.points)
        ]
        joined = reduce(lambda a, b: Message("%(a)s, %(b)s", {"a": a, "b": b}), parts)
        values: dict[str, Any] = {"what": SCORE_NAMES[self.board], "anchors": joined}
        rule = Message("Linear in the %(what)s: %(anchors)s.", values)
        if self.over == "rank":
            rule = Message("Linear in the rank by %(what)s: %(anchors)s.", values)
        if self.below is None:
            return rule
        return Message(
            "%(rule)s Below the first of these, %(points)s.",
            {"rule": rule, "points": plain(self.below)},
        )

    def check(self, higher_is_better: bool) -> None:
        least = min(one.points for one in self.anchors)
        if least == self.most:
            raise ValidationError({"anchors": _("Give the anchors different points.")})
        if self.below is not None and self.below > least:
            raise ValidationError({"below": _("This cannot be more than the lowest anchor gives.")})
        for fewer, more in combinations(sorted(self.anchors, key=lambda one: one.points), 2):
            if fewer.points < more.points and _better(fewer.at, more.at, higher_is_better):
                wrong = _("A better result would get fewer points. Here, lower scores are better.")
                if higher_is_better:
                    wrong = _(
                        "A better result would get fewer points. Here, higher scores are better."
                    )
                if fewer.at.kind != "score":
                    wrong = _("A better place would get fewer points.")
                raise ValidationError({"anchors": wrong})

    @property
    def heading(self) -> str | Message:
        return self.label or (Message("Rank") if self.over == "rank" else Message("Score"))

    @property
    def most(self) -> float:
        return max(one.points for one in self.anchors)

    @property
    def bars(self) -> Sequence[Bar]:
        return [one.at for one in self.anchors]


def _better(a: Bar, b: Bar, higher_is_better: bool) -> bool:
    """Whether `a` is the better result in every class."""
    if a.kind == b.kind == "score":
        return loss(a.value, higher_is_better) < loss(b.value, higher_is_better)
    if {a.kind, b.kind} <= {"place", "last"}:
        first, second = (inf if bar.kind == "last" else bar.value for bar in (a, b))
        return first < second
    return False


def _noting_steps(why: Message, knots: Sequence[Knot]) -> Message:
    if knots[0].x != knots[-1].x:
        return why
    return Message(
        "%(why)s The anchors meet or cross, so the line is a threshold there.", {"why": why}
    )
