"""What a rule is. Registering one puts it in the form, the API's list of rules and the tests."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.rules.bars import Bar
from grading.rules.cases import Case
from grading.rules.fields import Flag, Number, Text
from grading.rules.numbers import as_typed
from grading.rules.settings import setting, write_settings
from scoring.messages import Message

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Effect(StrEnum):
    """How a line enters the grade, in the order in which they apply."""

    POINTS = "points"
    FACTOR = "factor"
    ADJUSTMENT = "adjustment"
    RESULT = "result"  # it replaces the figure so far
    NOTE = "note"


class Outcome(NamedTuple):
    value: float
    why: Callable[[], Message]  # worded on demand: a gradebook needs only the figures
    comment: str = ""
    unmarked: bool = False


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    name: ClassVar[str]
    title: ClassVar[Message]
    summary: ClassVar["StrOrPromise"]
    example: ClassVar[Mapping[str, Any]]  # settings that are valid in any competition

    label: str = setting(
        Text(label=_("name"), max_length=80, required=False, help_text=_("Students see it.")),
        "",
        advanced=True,
    )

    @abstractmethod
    def apply(self, case: Case) -> Outcome | None:
        """None where the rule has nothing to say about this work."""

    @abstractmethod
    def describe(self) -> Message:
        """One sentence, which students may read before the reveal."""

    @property
    @abstractmethod
    def most(self) -> float:
        """The best value that it can give."""

    @property
    def effect(self) -> Effect:
        return Effect.POINTS

    @property
    def heading(self) -> str | Message:
        return self.label or self.title

    @property
    def bars(self) -> Sequence[Bar]:
        return ()

    @property
    def dates(self) -> Sequence[datetime]:
        """When it reads the public board as it then stood."""
        return ()

    def check(self, higher_is_better: bool) -> None:  # noqa: B027 (most rules need none)
        """Raise ValidationError, by setting, where the settings contradict each other."""

    def to_json(self) -> dict[str, Any]:
        return {"rule": self.name, **write_settings(self)}


RULES: dict[str, type[Rule]] = {}
R = TypeVar("R", bound=type[Rule])


def register(rule: R) -> R:
    RULES[rule.name] = rule
    return rule


BOARD = forms.ChoiceField(
    label=_("score read"),
    choices=[("private", _("Private")), ("public", _("Public")), ("mean", _("Mean of both"))],
)
POINTS = Number(label=_("points"))
TIES_COUNT = Flag(label=_("a tie counts as reaching it"))
TOLERANCE = Number(
    max_value=1e300,
    label=_("tolerance"),
    help_text=_("A score that misses by no more than this still counts. It is the same for all."),
)


def with_terms(rule: Message, ties_count: bool, tolerance: float) -> Message:
    if tolerance:
        values: dict[str, Any] = {"rule": rule, "tolerance": as_typed(tolerance)}
        rule = Message("%(rule)s The tolerance is %(tolerance)s.", values)
    return rule if ties_count else Message("%(rule)s Ties do not count.", {"rule": rule})
