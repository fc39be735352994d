"""Keeping the boards right when seats change."""

from typing import Any

from django.dispatch import receiver

from competitions.services import standings
from competitions.services.locking import locked
from courses.models import Enrolment
from courses.signals import seats_merged


@receiver(seats_merged)
def follow_extensions(kept: Enrolment, **kwargs: Any) -> None:
    """One seat's extension can make the other's late work on time."""
    extended = kept.course.competitions.filter(extensions__enrolment=kept)
    for known in extended.distinct().order_by("pk"):
        with locked(known) as competition:
            standings.refresh_teams(competition)
