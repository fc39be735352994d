"""The grades of a whole course, for staff."""

from collections.abc import Sequence

from competitions.access import CompetitionAccess, competitions_of
from courses.access import Access
from courses.models import Enrolment
from grading.models import StoredScheme
from grading.selectors.gradebook import Gradebook, gradebook_of, students


def gradebooks_of(access: Access, seats: Sequence[Enrolment] | None = None) -> list[Gradebook]:
    """Each published competition that is graded, earliest first. Their rows are in one order."""
    access.require_staff()
    seats = list(students(access)) if seats is None else seats
    graded = competitions_of(access.user).filter(
        course=access.course, published=True, pk__in=StoredScheme.objects.values("competition")
    )
    return [gradebook_of(CompetitionAccess.of(access, one), seats) for one in graded.reverse()]
