"""What courses do when an account changes."""

from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.services.users import email_proven, renamed
from courses.services.claims import claim_waiting_seats

email_proven.connect(claim_waiting_seats)


@receiver(renamed)
def name_nameless_seats(user: User, **kwargs: Any) -> None:
    """A name that a seat already has is the staff's to change: grades are filed under it."""
    user.enrolments.filter(name="").update(name=user.name)
