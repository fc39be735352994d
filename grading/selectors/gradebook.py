"""Every student's grade in one competition, for staff."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Lower

from competitions.access import CompetitionAccess
from courses.access import Access, students_of
from courses.models import Enrolment
from grading.models import Release
from grading.rules.schemes import Scheme
from grading.rules.totals import Entrant, Grade, Step, grade
from grading.selectors.cohorts import cohort_of, entrants_of
from grading.selectors.schemes import scheme_of

FEW = 100  # seats that are worth naming in a query


def students(access: Access) -> QuerySet[Enrolment]:
    access.require_staff()
    return students_of(access.course).order_by(Lower("name"), "email", "pk")


class Row(NamedTuple):
    student: Enrolment
    entrant: Entrant
    grade: Grade  # as things stand
    released: float | None

    @property
    def official(self) -> float | None:
        """What the student has been told or, until then, the grade as it stands."""
        return self.grade.value if self.released is None else self.released

    @property
    def flags(self) -> list[str]:
        conditions = {
            "waiting": self.grade.waits_for,
            "disqualified": self.entrant.disqualified,
            "missing": not (self.grade.work or self.grade.waits_for or self.entrant.disqualified),
            "late": self.grade.work and self.grade.work.late,
            "unmarked": self.grade.unmarked,
            "corrected": self.entrant.override or self.entrant.adjustments,
            "changed": self.released not in (None, self.grade.value),
        }
        return [name for name, holds in conditions.items() if holds]


@dataclass(frozen=True)
class Gradebook:
    access: CompetitionAccess
    scheme: Scheme
    release: Release | None
    rows: list[Row]

    @property
    def out_of(self) -> float:
        """Of the official grades."""
        return self.release.out_of if self.release else self.scheme.points_possible

    @cached_property
    def changed(self) -> list[Row]:
        """Those whose grade is not the released one, or who enrolled after the release."""
        return [row for row in self.rows if self.release and row.released != row.grade.value]

    @cached_property
    def unmarked(self) -> int:
        return sum(row.grade.unmarked for row in self.rows)

    @cached_property
    def teams(self) -> dict[int | None, str]:
        return dict(self.access.competition.teams.values_list("pk", "name"))

    @cached_property
    def released_steps(self) -> dict[int, list[list[object]]]:
        """By seat, as stored."""
        return dict(self.release.grades.values_list("enrolment", "steps")) if self.release else {}

    def official_steps(self, row: Row) -> list[Step]:
        stored = self.released_steps.get(row.student.pk)
        return row.grade.steps if stored is None else [Step.from_json(one) for one in stored]


def gradebook_of(
    access: CompetitionAccess,
    seats: Sequence[Enrolment] | None = None,
    scheme: Scheme | None = None,
) -> Gradebook:
    """For these students or for all, under this scheme or the saved one."""
    access.require_staff()
    competition = access.competition
    scheme = scheme or scheme_of(competition)
    seats = list(students(access)) if seats is None else seats
    if not scheme.components:
        rows = [Row(seat, Entrant(), Grade(None, []), None) for seat in seats]
        return Gradebook(access, scheme, None, rows)
    release = Release.objects.filter(competition=competition).first()
    released = dict(release.grades.values_list("enrolment", "value")) if release else {}
    cohort = cohort_of(competition, scheme)
    ids = [seat.pk for seat in seats]
    entrants = entrants_of(competition, cohort, ids if len(ids) <= FEW else None)
    rows = [
        Row(seat, entrants[pk], grade(scheme, cohort, entrants[pk]), released.get(pk))
        for pk, seat in zip(ids, seats, strict=True)
    ]
    return Gradebook(access, scheme, release, rows)
