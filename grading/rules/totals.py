"""A student's grade: the sum of components, times factors, plus adjustments, floored and capped."""

from collections.abc import Mapping, Sequence
from math import fsum, prod
from typing import Any, NamedTuple, Self

from grading.rules.base import Effect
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
    component: int | None = None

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


class Grade(NamedTuple):
    value: float | None  # None while a score that it needs is missing
    steps: list[Step]
    work: Work | None = None
    unmarked: bool = False
    waits_for: Message | None = None


def grade(scheme: Scheme, cohort: Cohort, entrant: Entrant) -> Grade:
    try:
        earned = _earned(scheme, cohort, entrant)
    except Undecided as undecided:
        earned = Grade(None, [_note(undecided.why)], waits_for=undecided.why)
    if entrant.override is None:
        return earned
    value, reason = entrant.override
    why = Message("Staff set this grade by hand.")
    step = Step(Effect.RESULT, Message("Override"), value, why, reason)
    return Grade(value, [*earned.steps, step], earned.work)


def _note(why: Message) -> Step:
    return Step(Effect.NOTE, "", None, why)


def _earned(scheme: Scheme, cohort: Cohort, entrant: Entrant) -> Grade:
    team = entrant.team or 0
    on_time = cohort.on_time.get(team)
    works = [*([on_time] if on_time else []), *cohort.late.get(team, ())]
    if entrant.disqualified:
        return Grade(0.0, [_note(Message("The team was disqualified, so the grade is 0."))])
    if not works:
        steps = [_note(Message("No submission counts, so the grade is 0."))]
        if entrant.marks or entrant.adjustments:
            steps.append(_note(Message("Marks and adjustments apply only to submitted work.")))
        return Grade(0.0, steps)
    options = [_total(scheme, Case(cohort, team, work, entrant.marks), entrant) for work in works]
    # The first of equals wins, and on-time work comes first.
    best = max(options, key=lambda option: option.value or 0.0)
    if len(options) > 1 and on_time:
        why = Message("Late work would not raise the grade, so the on-time work counts.")
        if best is not options[0]:
            why = Message(
                "Late work counts, since it gives more than the %(grade)s earned on time.",
                {"grade": plain(options[0].value)},
            )
        best.steps.insert(1, _note(why))
    return best


def _total(scheme: Scheme, case: Case, entrant: Entrant) -> Grade:
    by_effect: dict[Effect, list[Step]] = {effect: [] for effect in _STAGES}
    unmarked = False
    for index, rule in enumerate(scheme.components):
        if outcome := rule.apply(case):
            value, why, comment, missing = outcome
            effect = rule.effect
            by_effect[effect].append(Step(effect, rule.heading, value, why, comment, index))
            unmarked |= missing
    points, factors, adjustments = by_effect.values()
    adjustments += [
        Step(Effect.ADJUSTMENT, Message("Adjustment"), value, None, reason)
        for value, reason in entrant.adjustments
    ]
    steps, total = [_note(_source(case)), *points], fsum(_values(points))
    if factors and len(points) > 1:
        steps.append(Step(Effect.RESULT, Message("Sum"), total))
    steps += factors + adjustments
    total = total * prod(_values(factors)) + fsum(_values(adjustments))
    rounded, closing = _finish(scheme, total)
    return Grade(rounded, steps + closing, case.work, unmarked)


_STAGES = (Effect.POINTS, Effect.FACTOR, Effect.ADJUSTMENT)


def _values(steps: Sequence[Step]) -> list[float]:
    return [step.value for step in steps if step.value is not None]


def _source(case: Case) -> Message:
    values = {"id": case.work.submission_id}
    if case.cohort.provisional:
        return Message("These points come from the public score of submission %(id)s.", values)
    return Message("The final submission that counts is number %(id)s.", values)


def _finish(scheme: Scheme, total: float) -> tuple[float, list[Step]]:
    limited = total if scheme.floor is None else max(total, scheme.floor)
    limited = limited if scheme.cap is None else min(limited, scheme.cap)
    rounded = half_up(limited, scheme.decimals)
    if abs(rounded - total) < 0.5 * 10**-MOST_DECIMALS:
        return rounded, []
    values = {"total": plain(total)}
    if limited > total:
        label, why = Message("Floor"), Message("%(total)s is raised to the floor.", values)
    elif limited < total:
        label, why = Message("Cap"), Message("%(total)s is lowered to the cap.", values)
    else:
        label, why = Message("Rounding"), Message("%(total)s is rounded, halves up.", values)
    return rounded, [Step(Effect.RESULT, label, rounded, why)]
