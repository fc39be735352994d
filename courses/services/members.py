"""Adding people to a course, and changing their seats."""

from collections.abc import Iterable, Mapping, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services.users import clean_email
from courses.access import Access
from courses.audit import record
from courses.models import Course, Enrolment, Role
from courses.services.claims import seat_verified_accounts
from courses.services.courses import lock_course
from courses.services.merging import merge
from courses.signals import seats_changed
from scoring.messages import Message

Status = Enrolment.Status
DETAILS = ("name", "email", "student_id", "lms_id", "lms_login", "section")
IDENTIFIERS = ("lms_id", "student_id", "lms_login", "email")


def label(seat: Enrolment) -> str:
    """Names a seat in the audit record."""
    other = seat.email or seat.student_id or seat.lms_id or seat.lms_login
    return f"{seat.name} ({other})" if seat.name and other else str(seat)


def listed_seats(course: Course) -> QuerySet[Enrolment]:
    return course.enrolments.exclude(status=Status.REQUESTED)


def take_back_addresses(course: Course, emails: Iterable[str]) -> None:
    """Staff have given these addresses a seat, so a seat whose holder only typed one loses it."""
    listed_seats(course).filter(email_typed=True, email__in=emails).update(email="")


def _check_role(role: str) -> None:
    if role not in Role.values:
        raise ValidationError({"role": _("The role must be student, ta or instructor.")})


def keep_an_instructor(course: Course) -> None:
    instructors = course.enrolments.filter(role=Role.INSTRUCTOR, status=Status.ACTIVE)
    if not instructors.filter(user__is_active=True).exists():
        raise ValidationError(
            _("A course needs an instructor who can sign in. Add another one first.")
        )


@transaction.atomic
def add_members(access: Access, members: Sequence[tuple[str, str]]) -> list[Enrolment]:
    """Give each address a seat with that role. A verified account gets it at once."""
    access.require_instructor()
    course = lock_course(access.course)
    roles: dict[str, str] = {}
    for text, role in members:
        _check_role(role)
        if roles.setdefault(email := clean_email(text), role) != role:
            raise ValidationError(
                _("%(email)s is listed with two roles. Keep one.") % {"email": email}
            )
    known = _seats_by_address(course)
    seats = [known.get(email) or Enrolment(course=course, email=email) for email in roles]
    before, after, changed = {}, {}, []
    for seat, role in zip(seats, roles.values(), strict=True):
        if seat.pk and (seat.role, seat.status) == (role, Status.ACTIVE):
            continue
        if seat.pk:
            before[label(seat)] = seat.role if seat.status == Status.ACTIVE else seat.status
            changed.append(seat)
        seat.invitation_round += seat.role != role
        seat.role, seat.status = role, Status.ACTIVE
        after[label(seat)] = role
    take_back_addresses(course, [email for email in roles if email not in known])
    Enrolment.objects.bulk_update(changed, ["role", "status", "invitation_round"])
    Enrolment.objects.bulk_create([seat for seat in seats if not seat.pk])
    seat_verified_accounts(course)
    keep_an_instructor(course)
    if after:
        action = Message("Added people to the course: %(count)s.", {"count": len(after)})
        record(access, action, before=before, after=after)
        seats_changed.send(Course, course=course)
    current = _seats_by_address(course)
    return [current[email] for email in roles]


def _seats_by_address(course: Course) -> dict[str, Enrolment]:
    seats = list(listed_seats(course).select_related("user"))
    by_account = {s.user.email: s for s in seats if s.user and s.user.email_verified}
    by_login = {s.lms_login.lower(): s for s in seats if "@" in s.lms_login}
    return by_login | {s.email: s for s in seats if s.email and not s.email_typed} | by_account


def locked_seat(access: Access, seat_id: int) -> Enrolment:
    access.require_instructor()
    return get_object_or_404(listed_seats(lock_course(access.course)), pk=seat_id)


@transaction.atomic
def update_seat(
    access: Access, seat_id: int, changes: Mapping[str, str], reason: str = ""
) -> Enrolment:
    """`changes` may hold `role` and any of DETAILS."""
    seat = locked_seat(access, seat_id)
    wanted = {name: value.strip() for name, value in changes.items()}
    if wanted.get("email"):
        wanted["email"] = clean_email(wanted["email"])
    after = {name: value for name, value in wanted.items() if getattr(seat, name) != value}
    if not after:
        return seat
    before = {name: getattr(seat, name) for name in after}
    action = Message("Changed the seat of %(person)s.", {"person": label(seat)})
    for name, value in after.items():
        setattr(seat, name, value)
    _check_role(seat.role)
    seat.clean_fields()
    if not str(seat):
        raise ValidationError(_("A seat needs a name, an email or an id."))
    if "email" in after:
        seat.email_typed = False
        take_back_addresses(access.course, [seat.email])
    # An invitation handed to one person must not open what is now another's seat, or a TA's.
    seat.invitation_round += bool({"role", "email", "lms_login"} & after.keys())
    _refuse_repeats(seat, [name for name in IDENTIFIERS if after.get(name)])
    seat.save()
    keep_an_instructor(access.course)
    record(access, action, reason=reason, before=before, after=after)
    seat_verified_accounts(access.course)
    seats_changed.send(Course, course=access.course)
    return Enrolment.objects.filter(pk=seat.pk).first() or seat


def _refuse_repeats(seat: Enrolment, names: list[str]) -> None:
    others = listed_seats(seat.course).exclude(pk=seat.pk)
    for name in names:
        if other := others.filter(**{f"{name}__iexact": getattr(seat, name)}).first():
            text = _("The seat of %(person)s already has this. Change it there first.")
            raise ValidationError({name: text % {"person": other}})


@transaction.atomic
def set_enrolled(access: Access, seat_ids: Sequence[int], enrolled: bool, reason: str = "") -> int:
    """Drop people or take them back. A dropped seat keeps its work."""
    access.require_instructor()
    old, new = (Status.DROPPED, Status.ACTIVE) if enrolled else (Status.ACTIVE, Status.DROPPED)
    rows = lock_course(access.course).enrolments.filter(pk__in=seat_ids, status=old)
    people = [label(seat) for seat in rows]
    if not people:
        return 0
    rows.update(status=new, merged_into=None)
    keep_an_instructor(access.course)
    if enrolled:
        action = Message("Enrolled people again: %(count)s.", {"count": len(people)})
        seat_verified_accounts(access.course)
    else:
        action = Message("Dropped people from the course: %(count)s.", {"count": len(people)})
    before, after = dict.fromkeys(people, old), dict.fromkeys(people, new)
    record(access, action, reason=reason, before=before, after=after)
    seats_changed.send(Course, course=access.course)
    return len(people)


@transaction.atomic
def reset_seat(access: Access, seat_id: int, reason: str = "") -> Enrolment:
    """Take the seat from its account and cancel its invitations. Its work stays with it."""
    seat = locked_seat(access, seat_id)
    holder: User | None = seat.user
    if holder and holder.email_verified and holder.email in (seat.email, seat.lms_login.lower()):
        raise ValidationError(
            _("This account owns the seat's address. Change the address first, or drop the seat.")
        )
    seat.user = None
    seat.email = "" if seat.email_typed else seat.email
    seat.email_typed = False
    seat.invitation_round += 1
    seat.save()
    keep_an_instructor(access.course)
    action = Message("Reset the seat of %(person)s.", {"person": label(seat)})
    record(access, action, reason=reason, before={"account": holder.email} if holder else {})
    seat_verified_accounts(access.course)
    seats_changed.send(Course, course=access.course)
    return Enrolment.objects.filter(pk=seat.pk).first() or seat


@transaction.atomic
def merge_seats(access: Access, seat_id: int, spare_id: int, reason: str = "") -> Enrolment:
    """The instructor vouches that an unclaimed seat belongs to the student who has another."""
    seat, spare = locked_seat(access, seat_id), locked_seat(access, spare_id)
    if seat == spare or spare.user_id or not seat.role == spare.role == Role.STUDENT:
        raise ValidationError(_("Choose another student's seat that nobody has claimed."))
    return merge(access, seat, spare, reason)
