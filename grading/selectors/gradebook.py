"""Every student's grade in one competition, for staff."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Lower

from competitions.access import CompetitionAccess
from courses.access import Access, students_of
from courses.models import Enrolment
from grading.models import Release, ReleasedGrade
from grading.rules.schemes import Scheme
from grading.rules.totals import Entrant, Grade, Step
from grading.selectors.cohorts import cohort_of, entrants_of
from grading.selectors.schemes import scheme_of

FEW = 100  # seats that are worth naming in a query


def students(access: Access) -> QuerySet[Enrolment]:
    access.require_staff()
    return students_of(access.course).order_by(Lower("name"), "email", "pk")


class Row(NamedTuple):
    student: Enrolment
    grade: Grade  # as things stand
    released: float | None = None
    released_basis: str = ""

    @property
    def entrant(self) -> Entrant:
        return self.grade.entrant

    @property
    def parts(self) -> list[float | None]:
        return [*self.grade.parts, self.entrant.adjusted if self.grade.work else None]

    @property
    def basis(self) -> str:
        """It changes with the student's own figures and comments, and not with a classmate's."""
        own = self.entrant
        marks = [own.marks.get(rule.key) for rule in self.grade.scheme.manual]
        facts = (self.grade.work, self.grade.parts, marks, own.adjustments, own.override)
        return sha256(repr((*facts, own.disqualified)).encode()).hexdigest()[:16]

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
    def scheme_changed(self) -> bool:
        return bool(self.release and self.release.scheme != self.scheme.to_json())

    def is_stale(self, row: Row) -> bool:
        """Whether releasing anew would tell this student something new."""
        same = (row.released, row.released_basis) == (row.grade.value, row.basis)
        return bool(self.release) and (self.scheme_changed or not same)

    def released_steps(self, row: Row) -> list[Step]:
        stored = self.release and self.release.grades.filter(enrolment=row.student).first()
        return [Step.from_json(one) for one in stored.steps] if stored else []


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
    release = Release.objects.filter(competition=competition).first()
    if not seats:
        return Gradebook(access, scheme, release, [])
    few = [seat.pk for seat in seats] if len(seats) <= FEW else None
    frozen = ReleasedGrade.objects.filter(release=release or 0)
    frozen = frozen.filter(enrolment__in=few) if few else frozen
    released = {pk: rest for pk, *rest in frozen.values_list("enrolment", "value", "basis")}
    cohort = cohort_of(competition, scheme)
    entrants = entrants_of(competition, cohort, few)
    rows = [
        Row(seat, Grade(scheme, cohort, entrants[seat.pk]), *released.get(seat.pk, ()))
        for seat in seats
    ]
    return Gradebook(access, scheme, release, rows)
