"""Marks that staff enter by hand."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from grading.rules.base import Effect, Outcome, Rule, register
from grading.rules.cases import Case
from grading.rules.fields import Number, Text
from grading.rules.numbers import LARGEST, plain
from grading.rules.settings import setting
from scoring.messages import Message

LARGEST_FACTOR = 10


@register
@dataclass(frozen=True, kw_only=True)
class Manual(Rule):
    name = "manual"
    title = Message("Manual mark")
    summary = _("A mark with a comment, for a team or a student, that adds or multiplies.")
    example = {"label": "Report", "max": 10}

    label: str = setting(Text(label=_("name"), max_length=80))
    mode: str = setting(
        forms.ChoiceField(
            label=_("effect"), choices=[("add", _("Adds points")), ("multiply", _("Multiplies"))]
        ),
        "add",
    )
    per: str = setting(
        forms.ChoiceField(
            label=_("given to"), choices=[("team", _("Each team")), ("student", _("Each student"))]
        ),
        "team",
    )
    min: float = setting(Number(-LARGEST, label=_("lowest mark")), 0.0)
    max: float = setting(Number(-LARGEST, label=_("highest mark")))
    key: str = setting(
        forms.SlugField(
            label=_("key"),
            max_length=50,
            required=False,
            widget=forms.HiddenInput,
            help_text=_("Marks are kept under it, so the name can change. Made from the name."),
        ),
        "",
    )

    def apply(self, case: Case) -> Outcome | None:
        if case.cohort.provisional:
            return None
        mark = case.marks.get(self.key)
        if mark is None:
            neutral = float(self.effect is Effect.FACTOR)
            return Outcome(neutral, lambda: Message("No mark was entered."), unmarked=True)
        return Outcome(mark.value, self._why, mark.comment)

    def _why(self) -> Message:
        return Message("Marked by staff, on a scale from %(min)s to %(max)s.", self._range)

    def describe(self) -> Message:
        if self.effect is Effect.FACTOR:
            return Message("A factor from %(min)s to %(max)s, given by staff.", self._range)
        return Message("From %(min)s to %(max)s, given by staff.", self._range)

    def check(self, higher_is_better: bool) -> None:
        if self.max <= self.min:
            raise ValidationError({"max": _("The highest mark must be above the lowest.")})
        if self.effect is Effect.FACTOR and not 0 <= self.min < self.max <= LARGEST_FACTOR:
            raise ValidationError({"max": _("A factor lies between 0 and 10. 1 changes nothing.")})

    @property
    def _range(self) -> dict[str, Any]:
        return {"min": plain(self.min), "max": plain(self.max)}

    @property
    def effect(self) -> Effect:
        return Effect.FACTOR if self.mode == "multiply" else Effect.POINTS

    @property
    def most(self) -> float:
        return self.max
