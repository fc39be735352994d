from typing import Literal

from django.db.models import Case, Count, Q, QuerySet, When
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404

from accounts.models import User
from accounts.selectors import search
from courses.access import Access
from courses.models import Enrolment, Role

Status = Enrolment.Status
Group = Literal["active", "unclaimed", "requested", "dropped"]
GROUPS: dict[str, Q] = {
    "active": Q(status=Status.ACTIVE),
    "unclaimed": Q(status=Status.ACTIVE, user=None),
    "requested": Q(status=Status.REQUESTED),
    "dropped": Q(status=Status.DROPPED),
}
_SEARCHED = ("name", "email", "student_id", "lms_login", "section")


def people(access: Access, group: str = "active", text: str = "") -> QuerySet[Enrolment]:
    """Staff first, then students by name."""
    access.require_staff()
    rank = Case(When(role=Role.INSTRUCTOR, then=0), When(role=Role.TA, then=1), default=2)
    seats = access.course.enrolments.filter(GROUPS[group]).select_related("user")
    return search(seats, text, _SEARCHED).order_by(rank, Lower("name"), "email", "pk")


def head_counts(access: Access) -> dict[str, int]:
    access.require_staff()
    counts = {name: Count("pk", filter=condition) for name, condition in GROUPS.items()}
    return access.course.enrolments.aggregate(**counts)


def open_seat(access: Access, seat_id: int) -> Enrolment:
    access.require_staff()
    return get_object_or_404(access.course.enrolments.select_related("user"), pk=seat_id)


def requests_of(user: User) -> QuerySet[Enrolment]:
    """This person's requests to join that wait for approval."""
    return user.enrolments.filter(status=Status.REQUESTED).select_related("course")
