"""A student's grades, when their data is exported or erased."""

from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from competitions.models import Member
from courses.models import Enrolment
from courses.services.exporting import Archive
from courses.signals import erasing, exporting
from grading.explaining import lines_of
from grading.models import Mark
from grading.selectors.own import released_to


@receiver(exporting)
def export_grades(seat: Enrolment, archive: Archive, **kwargs: Any) -> None:
    grades = [
        {
            "competition": one.competition.slug,
            "grade": one.value,
            "out_of": one.out_of,
            "released_at": one.at,
            "lines": [line._asdict() for line in lines_of(one.steps)],
        }
        for one in released_to(seat, timezone.now())
    ]
    if grades:
        archive.add_json("grades.json", grades)


@receiver(erasing)
def erase_marks(seat: Enrolment, **kwargs: Any) -> None:
    """The mark of a team of one is that student's. The rest goes with the seat."""
    teams = seat.memberships.values("team")
    shared = Member.objects.filter(team__in=teams).exclude(enrolment=seat).values("team")
    Mark.objects.filter(team__in=teams).exclude(team__in=shared).delete()
