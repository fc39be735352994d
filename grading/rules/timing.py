"""Rules about when work was sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from grading.rules import base
from grading.rules.bars import Bar, attempt
from grading.rules.base import Effect, Outcome, Rule, register, with_terms
from grading.rules.cases import Case, Reading
from grading.rules.fields import BarField, Moment, Number
from grading.rules.numbers import LARGEST, plain
from grading.rules.settings import setting
from scoring.messages import Message

PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "once": timedelta.max}
DATE = "%Y-%m-%d %H:%M"


@register
@dataclass(frozen=True, kw_only=True)
class LatePenalty(Rule):
    name = "late_penalty"
    title = Message("Late penalty")
    summary = _("A deduction for work sent in the late window.")
    example = {"amount": 10}

    amount: float = setting(Number(label=_("deduction")))
    unit: str = setting(
        forms.ChoiceField(
            label=_("in"), choices=[("percent", _("Percent")), ("points", _("Points"))]
        ),
        "percent",
    )
    per: str = setting(
        forms.ChoiceField(
            label=_("charged"),
            choices=[
                ("day", _("For each day begun")),
                ("hour", _("For each hour begun")),
                ("once", _("Once")),
            ],
        ),
        "day",
    )
    grace_minutes: int = setting(
        forms.IntegerField(
            label=_("grace, in minutes"),
            min_value=0,
            max_value=LARGEST,
            help_text=_("Lateness is counted from the end of it."),
        ),
        0,
        advanced=True,
    )
    limit: float | None = setting(
        Number(label=_("largest deduction"), required=False), None, advanced=True
    )

    def apply(self, case: Case) -> Outcome | None:
        if not case.work.late:
            return None
        over = max(case.work.late - timedelta(minutes=self.grace_minutes), timedelta(0))
        off = self.amount * ceil(over / PERIODS[self.per])
        off = off if self.limit is None else min(off, self.limit)
        off = min(off, 100) if self.unit == "percent" else off

        def why() -> Message:
            hours, minutes = divmod(ceil(case.work.late / timedelta(minutes=1)), 60)
            return Message(
                "Sent %(hours)s h %(minutes)s min late, which takes off %(amount)s.",
                {"hours": hours, "minutes": minutes, "amount": self._amount(off)},
            )

        return Outcome(1 - off / 100 if self.unit == "percent" else 0.0 - off, why)

    def describe(self) -> Message:
        values: dict[str, Any] = {"amount": self._amount(self.amount)}
        rule = {
            "day": Message("Late work loses %(amount)s for each day begun.", values),
            "hour": Message("Late work loses %(amount)s for each hour begun.", values),
            "once": Message("Late work loses %(amount)s.", values),
        }[self.per]
        if self.grace_minutes:
            values = {"rule": rule, "minutes": self.grace_minutes}
            rule = Message("%(rule)s The first %(minutes)s min are free.", values)
        if self.limit is not None:
            values = {"rule": rule, "amount": self._amount(self.limit)}
            rule = Message("%(rule)s It loses at most %(amount)s.", values)
        return rule

    def check(self, higher_is_better: bool) -> None:
        if self.unit == "percent" and self.amount > 100:
            raise ValidationError({"amount": _("A percentage cannot be over 100.")})

    def _amount(self, amount: float) -> str:
        return plain(amount) + "%" * (self.unit == "percent")

    @property
    def effect(self) -> Effect:
        return Effect.FACTOR if self.unit == "percent" else Effect.ADJUSTMENT

    @property
    def most(self) -> float:
        return float(self.effect is Effect.FACTOR)


@register
@dataclass(frozen=True, kw_only=True)
class Checkpoint(Rule):
    name = "checkpoint"
    title = Message("Checkpoint")
    summary = _("Points for reaching something on the public board by a date.")
    example = {"bar": {"baseline": ""}, "by": "2030-01-01T00:00:00+00:00", "points": 5}

    bar: Bar = setting(BarField(label=_("to reach")))
    points: float = setting(base.POINTS)
    by: datetime = setting(Moment(label=_("by")))
    tolerance: float = setting(base.TOLERANCE, 0.0, advanced=True)
    ties_count: bool = setting(base.TIES_COUNT, True, advanced=True)

    def apply(self, case: Case) -> Outcome:
        board = case.cohort.board(self.by)
        date = board.once(
            self.by, lambda _: {"date": f"{self.by.astimezone(case.cohort.zone):{DATE}}"}
        )
        if case.team not in board.teams:
            return Outcome(0.0, lambda: Message("No submission counts by %(date)s.", date))
        what = Message("best public score by %(date)s", date)
        reading = Reading(board, case.team, board.teams[case.team], what)
        reached, why = attempt(reading, self.bar, self.ties_count, self.tolerance)
        return Outcome(self.points * reached, why)

    def describe(self) -> Message:
        rule = Message(
            "%(points)s if a public score reaches %(bar)s by %(date)s.",
            {
                "points": plain(self.points),
                "bar": self.bar.name,
                "date": timezone.localtime(self.by).strftime(DATE),
            },
        )
        return with_terms(rule, self.ties_count, self.tolerance)

    @property
    def most(self) -> float:
        return self.points

    @property
    def bars(self) -> Sequence[Bar]:
        return [self.bar]

    @property
    def dates(self) -> Sequence[datetime]:
        return [self.by]
