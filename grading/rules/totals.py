"""A student's grade: the sum of components, times factors, plus adjustments, floored and capped."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import fsum, prod
from operator import attrgetter
from typing import Any, NamedTuple, Self

from grading.rules.base import Effect, Outcome
from grading.rules.cases import Case, Cohort, Marked, Undecided, Work
from grading.rules.numbers import MOST_DECIMALS, half_up, plain
from grading.rules.schemes import Scheme
from scoring.messages import Message


class Step(NamedTuple):
    """One line of a grade's explanation."""

    effect: Effect
    label: str | Message
    value: float | None
    why: Message | None = None
    comment: str = ""

    def to_json(self) -> list[Any]:
        return [one.to_json() if isinstance(one, Message) else one for one in self]

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> Self:
        values: list[Any] = [Message.from_json(v) if isinstance(v, dict) else v for v in stored]
        return cls(Effect(values[0]), *values[1:])


class Entrant(NamedTuple):
    """What is one student's own."""

    team: int | None = None
    disqualified: bool = False
    marks: Mapping[str, Marked] = {}
    adjustments: Sequence[Marked] = ()
    override: Marked | None = None

    @property
    def adjusted(self) -> float:
        return fsum([one.value for one in self.adjustments])


class Tally(NamedTuple):
    """What one submission would earn."""

    value: float
    total: float  # before the floor, the cap and rounding
    work: Work
    parts: tuple[float | None, ...]  # by component
    unmarked: bool


class Grade:
    """The figures are worked out at once. The words wait until someone reads them."""

    def __init__(self, scheme: Scheme, cohort: Cohort, entrant: Entrant) -> None:
        self.scheme, self.cohort, self.entrant = scheme, cohort, entrant
        self.waits_for: Message | None = None
        try:
            self._options = [self._tally(work) for work in self._works()]
        except Undecided as undecided:
            self._options, self.waits_for = [], undecided.why
        # The first of equals wins, and on-time work comes first.
        best = self._best = max(self._options, key=attrgetter("value"), default=None)
        self.work = best.work if best else None
        self.parts = best.parts if best else (None,) * len(scheme.components)
        self.unmarked = bool(best and best.unmarked and not entrant.override)
        # None while a score that it needs is missing.
        self.value = None if self.waits_for else best.value if best else 0.0
        if entrant.override:
            self.value, self.waits_for = entrant.override.value, None

    def _works(self) -> list[Work]:
        team = self.entrant.team
        if team is None or self.entrant.disqualified:
            return []
        on_time = self.cohort.on_time.get(team)
        return [*([on_time] if on_time else []), *self.cohort.late.get(team, ())]

    def _outcomes(self, work: Work) -> list[Outcome | None]:
        case = Case(self.cohort, self.entrant.team or 0, work, self.entrant.marks)
        return [rule.apply(case) for rule in self.scheme.components]

    def _tally(self, work: Work) -> Tally:
        outcomes = self._outcomes(work)
        parts = tuple([one.value if one else None for one in outcomes])
        points, factors, adjustments = (
            [value for index in stage if (value := parts[index]) is not None]
            for stage in self.scheme.stages.values()
        )
        total = fsum(points) * prod(factors) + fsum(adjustments) + self.entrant.adjusted
        rounded = half_up(_limited(self.scheme, total), self.scheme.decimals)
        return Tally(rounded, total, work, parts, any(one and one.unmarked for one in outcomes))

    @cached_property
    def steps(self) -> list[Step]:
        steps = list(map(_note, self._notes()))
        if self._best:
            steps += [*self._terms(self._best.work), *_closing(self.scheme, self._best)]
        if self.entrant.override:
            value, reason = self.entrant.override
            why = Message("Staff set this grade by hand.")
            steps.append(Step(Effect.RESULT, Message("Override"), value, why, reason))
        return steps

    def _notes(self) -> Iterator[Message]:
        if self.entrant.disqualified:
            yield Message("The team was disqualified, so the grade is 0.")
        elif self._best:
            yield from self._source(self._best)
        elif self.waits_for:
            yield self.waits_for
        elif not self._works():
            yield Message("No submission counts, so the grade is 0.")
            if self.entrant.marks or self.entrant.adjustments:
                yield Message("Marks and adjustments apply only to submitted work.")

    def _source(self, best: Tally) -> Iterator[Message]:
        values = {"id": best.work.submission_id}
        if self.cohort.provisional:
            yield Message("These points come from the public score of submission %(id)s.", values)
        else:
            yield Message("The final submission that counts is number %(id)s.", values)
        first = self._options[0]
        if first.work.late or len(self._options) == 1:
            return
        if best is first:
            yield Message("Late work would not raise the grade, so the on-time work counts.")
        else:
            yield Message(
                "Late work counts, since it gives more than the %(grade)s earned on time.",
                {"grade": plain(first.value)},
            )

    def _terms(self, work: Work) -> list[Step]:
        rules, outcomes = self.scheme.components, self._outcomes(work)
        points, factors, adjustments = (
            [
                Step(effect, rules[index].heading, one.value, one.why(), one.comment)
                for index in stage
                if (one := outcomes[index])
            ]
            for effect, stage in self.scheme.stages.items()
        )
        if factors and len(points) > 1:
            points.append(Step(Effect.RESULT, Message("Sum"), fsum(s.value or 0 for s in points)))
        by_hand = [
            Step(Effect.ADJUSTMENT, Message("Adjustment"), value, None, reason)
            for value, reason in self.entrant.adjustments
        ]
        return points + factors + adjustments + by_hand


def _note(why: Message) -> Step:
    return Step(Effect.NOTE, "", None, why)


def _limited(scheme: Scheme, total: float) -> float:
    floored = total if scheme.floor is None else max(total, scheme.floor)
    return floored if scheme.cap is None else min(floored, scheme.cap)


def _closing(scheme: Scheme, tally: Tally) -> list[Step]:
    total, limited = tally.total, _limited(scheme, tally.total)
    if abs(tally.value - total) < 0.5 * 10**-MOST_DECIMALS:
        return []
    values = {"total": plain(total)}
    if limited > total:
        label, why = Message("Floor"), Message("%(total)s is raised to the floor.", values)
    elif limited < total:
        label, why = Message("Cap"), Message("%(total)s is lowered to the cap.", values)
    else:
        label, why = Message("Rounding"), Message("%(total)s is rounded, halves up.", values)
    return [Step(Effect.RESULT, label, tally.value, why)]
