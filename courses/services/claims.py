"""Handing a seat to an account. Callers have the proof: an invitation or a verified address."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from accounts.models import User
from courses.access import Access
from courses.models import Course, Enrolment, Role
from courses.services.courses import lock_course
from courses.services.merging import merge

Status = Enrolment.Status


def unclaimed(seats: QuerySet[Enrolment]) -> QuerySet[Enrolment]:
    return seats.filter(user=None, status=Status.ACTIVE)


def seats_waiting_for(email: str) -> QuerySet[Enrolment]:
    seats = unclaimed(Enrolment.objects.alias(login=Lower("lms_login")))
    return seats.filter(Q(email=email) | Q(email="", login=email))


def may_claim(seat: Enrolment, held: Enrolment | None) -> bool:
    """`held` is the seat that the account already has in that course."""
    if held is None or held.status == Status.REQUESTED:
        return True
    on_roster = held.student_id or held.lms_id or held.lms_login
    return held.role == seat.role == Role.STUDENT and not on_roster


def claim(seat: Enrolment, user: User, held: Enrolment | None) -> Enrolment:
    if held and held.status != Status.REQUESTED:
        held.status = Status.ACTIVE  # the student joined before the roster came
        return merge(Access(user, held, held.course), held, seat)
    if held:
        held.delete()
    _occupy(seat, user)
    if seat.email_typed and _address_is_taken(seat):
        seat.email = ""
    seat.save()
    return seat


def _occupy(seat: Enrolment, user: User) -> None:
    seat.user = user
    seat.name = seat.name or user.name
    seat.invitation_round += 1
    if not seat.email:
        seat.email, seat.email_typed = user.email, not user.email_verified


def _address_is_taken(seat: Enrolment) -> bool:
    others = seat.course.enrolments.exclude(pk=seat.pk).exclude(status=Status.REQUESTED)
    return others.filter(email=seat.email).exists()


def seat_verified_accounts(course: Course) -> None:
    """Hand every waiting seat to the account that owns its address. The course is locked."""
    seats = {s.address: s for s in unclaimed(course.enrolments.all())}
    owners = list(User.objects.filter(email_verified=True, email__in=seats))
    held = {seat.user_id: seat for seat in course.enrolments.filter(user__in=owners)}
    simple = []
    for user in owners:
        seat = seats[user.email]
        if user.pk not in held:
            _occupy(seat, user)
            simple.append(seat)
        elif may_claim(seat, held[user.pk]):
            claim(seat, user, held[user.pk])
    # An upsert is one plain statement, where bulk_update builds a CASE for every row and field.
    save_seats(simple, ["user", "name", "email", "email_typed", "invitation_round"])


def save_seats(seats: list[Enrolment], fields: list[str]) -> None:
    Enrolment.objects.bulk_create(
        seats, update_conflicts=True, unique_fields=["id"], update_fields=fields
    )


@transaction.atomic
def claim_waiting_seats(user: User, **kwargs: Any) -> None:
    """Runs when an account's address becomes verified."""
    for seat in user.enrolments.filter(email_typed=True).select_related("course"):
        seat.email, seat.email_typed = user.email, False
        if seat.status == Status.REQUESTED or not _address_is_taken(seat):
            seat.save(update_fields=["email", "email_typed"])
    waiting = seats_waiting_for(user.email).values("course")
    for course in Course.objects.filter(pk__in=waiting).order_by("pk"):
        seat_verified_accounts(lock_course(course))
