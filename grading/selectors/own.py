"""What a student sees of their own grade. Nothing here holds a private score before the reveal."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from competitions.access import CompetitionAccess
from competitions.models import Competition
from competitions.rules import calendar
from courses.models import Enrolment
from grading.models import ReleasedGrade
from grading.rules.schemes import Scheme
from grading.rules.totals import Grade, Step
from grading.selectors.cohorts import cohort_of, entrants_of
from grading.selectors.schemes import scheme_of


class Released(NamedTuple):
    competition: Competition
    value: float
    out_of: float
    at: datetime
    steps: list[Step]  # none while a reopening hides the private scores again


class OwnGrade(NamedTuple):
    scheme: Scheme | None
    released: Released | None
    provisional: Grade | None


def _stored(seat: Enrolment) -> QuerySet[ReleasedGrade]:
    found = ReleasedGrade.objects.filter(enrolment=seat.pk, release__competition__published=True)
    return found.select_related("release__competition").order_by("release__competition__closes_at")


def _released(stored: ReleasedGrade, now: datetime) -> Released:
    release = stored.release
    steps = stored.steps if calendar.is_revealed(release.competition, now) else []
    lines = [Step.from_json(one) for one in steps]
    return Released(release.competition, stored.value, release.out_of, release.at, lines)


def released_to(seat: Enrolment, now: datetime) -> list[Released]:
    """In the whole course."""
    return [_released(stored, now) for stored in _stored(seat)]


def own_grade(access: CompetitionAccess) -> OwnGrade:
    access.require_student()
    competition, seat = access.competition, access.enrolment
    stored = _stored(seat).filter(release__competition=competition).first()
    released = _released(stored, access.now) if stored else None
    scheme = scheme_of(competition)
    explained = released and released.steps
    if explained or not (scheme.components and scheme.provisional and access.sees_task):
        return OwnGrade(None, released, None)
    cohort = cohort_of(competition, scheme, provisional=True)
    entrant = entrants_of(competition, cohort, [seat.pk])[seat.pk]
    return OwnGrade(scheme, released, Grade(scheme, cohort, entrant))
