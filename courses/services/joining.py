"""The join link. It only files a request, so extra accounts bring nobody extra attempts."""

import secrets
from collections import Counter
from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import passwords, users
from accounts.services.links import SpentLink, absolute
from common.refusals import OverLimit
from courses.access import Access
from courses.audit import record
from courses.models import Course, Enrolment
from courses.services.courses import lock_course
from courses.services.members import label, listed_seats
from courses.signals import seats_changed
from scoring.messages import Message

Status = Enrolment.Status
MOST_REQUESTS = 5_000


def join_link(access: Access) -> str | None:
    access.require_staff()
    key = access.course.join_key
    return absolute(reverse("join", args=[key])) if key else None


@transaction.atomic
def set_join_link(access: Access, wanted: bool) -> None:
    """Either way, the link that there was stops working."""
    access.require_instructor()
    access.course.join_key = secrets.token_hex(10) if wanted else ""
    access.course.save(update_fields=["join_key"])
    record(
        access, Message("Made a new join link.") if wanted else Message("Revoked the join link.")
    )


def course_of_link(key: str) -> Course:
    if key.isalnum() and (course := Course.objects.filter(join_key=key).first()):
        return course
    raise SpentLink(_("This join link does not work any more. Ask your instructor for a new one."))


def requests_in(course: Course) -> QuerySet[Enrolment]:
    return course.enrolments.filter(status=Status.REQUESTED)


@transaction.atomic
def ask_to_join(key: str, user: User) -> Enrolment:
    course = lock_course(course_of_link(key))
    if seat := course.enrolments.filter(user=user).first():
        if seat.status == Status.DROPPED:
            raise PermissionDenied(
                _("You were dropped from this course. Ask its instructor to enrol you again.")
            )
        return seat
    if requests_in(course).count() >= MOST_REQUESTS:
        raise OverLimit(_("Too many requests are waiting in this course. Tell your instructor."))
    return course.enrolments.create(
        user=user,
        status=Status.REQUESTED,
        name=user.name,
        email=user.email,
        email_typed=not user.email_verified,
    )


@transaction.atomic
def ask_as_new(key: str, email: str, name: str, password: str) -> User:
    user = users.create_unverified_user(email, name, password)
    ask_to_join(key, user)
    passwords.offer_confirmation(user)
    return user


def contested_addresses(course: Course) -> set[str]:
    """Addresses that a seat already has, or that several requests give."""
    seats = listed_seats(course).values_list("email", "lms_login")
    asked = Counter(requests_in(course).values_list("email", flat=True))
    taken = {address.lower() for pair in seats for address in pair if address}
    return taken | {email for email, count in asked.items() if count > 1}


@transaction.atomic
def approve(access: Access, seat_ids: Sequence[int]) -> tuple[int, list[Enrolment]]:
    """Return how many were approved, and the requests left because their address is contested."""
    access.require_staff()
    course = lock_course(access.course)
    contested = contested_addresses(course)
    chosen = list(requests_in(course).filter(pk__in=seat_ids))
    if clear := [seat for seat in chosen if seat.email not in contested]:
        course.enrolments.filter(pk__in=[seat.pk for seat in clear]).update(status=Status.ACTIVE)
        action = Message("Approved requests to join: %(count)s.", {"count": len(clear)})
        record(access, action, after={label(seat): seat.role for seat in clear})
        seats_changed.send(Course, course=course)
    return len(clear), [seat for seat in chosen if seat.email in contested]


@transaction.atomic
def decline(access: Access, seat_ids: Sequence[int]) -> int:
    access.require_staff()
    chosen = requests_in(lock_course(access.course)).filter(pk__in=seat_ids)
    if count := chosen.count():
        chosen.delete()
        record(access, Message("Declined requests to join: %(count)s.", {"count": count}))
    return count
