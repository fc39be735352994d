"""Points for reaching something."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from grading.rules import base
from grading.rules.bars import Bar, attempt, clears
from grading.rules.base import Outcome, Rule, register, with_terms
from grading.rules.boards import Board
from grading.rules.cases import SCORE_NAMES, Case
from grading.rules.fields import BarField, BaselinesField, Number
from grading.rules.numbers import plain
from grading.rules.settings import setting
from scoring.messages import Message


@register
@dataclass(frozen=True, kw_only=True)
class Threshold(Rule):
    name = "threshold"
    title = Message("Threshold")
    summary = _("Points for reaching a number, a baseline, the median or a place.")
    example = {"bar": {"median": True}, "points": 10}

    bar: Bar = setting(BarField(label=_("to reach")))
    points: float = setting(base.POINTS)
    board: str = setting(base.BOARD, "private")
    tolerance: float = setting(base.TOLERANCE, 0.0, advanced=True)
    ties_count: bool = setting(base.TIES_COUNT, True, advanced=True)

    def apply(self, case: Case) -> Outcome:
        reached, why = attempt(case.read(self.board), self.bar, self.ties_count, self.tolerance)
        return Outcome(self.points * reached, why)

    def describe(self) -> Message:
        rule = Message(
            "%(points)s if the %(what)s reaches %(bar)s.",
            {"points": plain(self.points), "what": SCORE_NAMES[self.board], "bar": self.bar.name},
        )
        return with_terms(rule, self.ties_count, self.tolerance)

    @cached_property
    def heading(self) -> str | Message:
        return self.label or Message("Reach %(bar)s", {"bar": self.bar.name})

    @property
    def most(self) -> float:
        return self.points

    @property
    def bars(self) -> Sequence[Bar]:
        return [self.bar]


@register
@dataclass(frozen=True, kw_only=True)
class Steps(Rule):
    name = "steps"
    title = Message("Baselines reached")
    summary = _("Points that rise evenly with the number of baselines reached.")
    example = {"baselines": [""], "first": 1, "last": 1}

    baselines: tuple[str, ...] = setting(BaselinesField(label=_("baselines")))
    first: float = setting(Number(label=_("points for one")))
    last: float = setting(Number(label=_("points for all")))
    board: str = setting(base.BOARD, "private")
    tolerance: float = setting(base.TOLERANCE, 0.0, advanced=True)
    ties_count: bool = setting(base.TIES_COUNT, True, advanced=True)

    def apply(self, case: Case) -> Outcome:
        reading = case.read(self.board)
        ahead = dropwhile(
            lambda step: clears(reading, step[0], self.ties_count, self.tolerance),
            reading.board.once(self, self._easiest_first),
        )
        missed, total = list(ahead), len(self.baselines)
        count = total - len(missed)

        def why() -> Message:
            if not missed:
                return Message("The %(what)s, %(score)s, reaches every baseline.", reading.values)
            needed, name = missed[0]
            values: dict[str, str | int | Message] = {"count": count, "total": total, "bar": name}
            return Message(
                "The %(what)s, %(score)s, reaches %(count)s of %(total)s baselines. The next is "
                "%(bar)s (%(next)s).",
                {**reading.values, **values, "next": reading.board.show(needed)},
            )

        rise = (self.last - self.first) * (count - 1) / max(total - 1, 1)
        return Outcome(self.first + rise if count else 0.0, why)

    def _easiest_first(self, board: Board) -> list[tuple[float, Message]]:
        scores = [(bar.score_on(board), bar.name) for bar in self.bars]
        return sorted(scores, key=lambda pair: -board.loss(pair[0]))

    def describe(self) -> Message:
        rule = Message(
            "%(first)s if the %(what)s reaches one baseline, rising evenly to %(last)s for "
            "%(total)s of them.",
            {
                "first": plain(self.first),
                "last": plain(self.last),
                "what": SCORE_NAMES[self.board],
                "total": len(self.baselines),
            },
        )
        return with_terms(rule, self.ties_count, self.tolerance)

    def check(self, higher_is_better: bool) -> None:
        if self.last < self.first:
            raise ValidationError({"last": _("All the baselines cannot be worth less than one.")})
        if len(self.baselines) == 1 and self.last != self.first:
            raise ValidationError({"last": _("With one baseline, both numbers must be the same.")})

    @cached_property
    def heading(self) -> str | Message:
        what = SCORE_NAMES[self.board]
        return self.label or Message("Baselines, by %(what)s", {"what": what})

    @property
    def most(self) -> float:
        return self.last

    @cached_property
    def bars(self) -> Sequence[Bar]:
        return [Bar("baseline", name) for name in self.baselines]
