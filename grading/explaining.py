"""A grade's steps in the reader's language, for a page, the API or a file."""

from collections.abc import Iterable
from typing import NamedTuple

from common.refusals import say
from grading.rules.base import Effect
from grading.rules.numbers import plain
from grading.rules.totals import Step
from scoring.messages import Message


class Line(NamedTuple):
    effect: Effect
    label: str
    value: float | None
    why: str
    comment: str

    @property
    def figure(self) -> str:
        """The value, with the sign that says how it enters the grade."""
        if self.value is None:
            return ""
        if self.effect is Effect.FACTOR:
            return f"× {plain(self.value)}"
        if self.effect is Effect.RESULT:
            return f"= {plain(self.value)}"
        return f"{'−' if self.value < 0 else '+'} {plain(abs(self.value))}"


def worded(text: str | Message | None) -> str:
    """Staff's own words stay as they are."""
    return say(text) if isinstance(text, Message) else text or ""


def lines_of(steps: Iterable[Step]) -> list[Line]:
    return [
        Line(step.effect, worded(step.label), step.value, worded(step.why), step.comment)
        for step in steps
    ]
