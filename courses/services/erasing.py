"""Erasing a person from one course, or from the whole site."""

import logging
import re
from collections.abc import Callable, Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Letter, User
from accounts.services.administration import open_account
from courses.access import Access
from courses.audit import record
from courses.models import AuditEvent, Course, Enrolment, Role
from courses.services.courses import lock_course
from courses.services.deleting import delete_with_files
from courses.services.members import keep_an_instructor, locked_seat
from courses.signals import erasing, seats_changed
from scoring.messages import Message

_PERSONAL = ("name", "email", "student_id", "lms_id", "lms_login", "lms_name")
# A shorter id could just as well be a score or a count.
_SHORTEST = 4

log = logging.getLogger(__name__)


def _require(confirm: str, word: str) -> None:
    if confirm.strip().casefold() != word.casefold():
        raise ValidationError({"confirm": _("Type %(word)s to confirm.") % {"word": word}})


@transaction.atomic
def erase_seat(access: Access, seat_id: int, confirm: str) -> None:
    """`confirm` repeats the seat's name. The account stays, since other courses may use it."""
    seat = locked_seat(access, seat_id)
    if seat.role != Role.STUDENT and seat.status == Enrolment.Status.ACTIVE:
        raise ValidationError(_("Drop a member of staff before erasing their seat."))
    _require(confirm, str(seat))
    _erase(seat)
    record(access, Message("Erased the data of seat %(number)s.", {"number": seat_id}))


@transaction.atomic
def erase_account(admin: User, user_id: int, confirm: str) -> None:
    """`confirm` repeats the account's address."""
    user = open_account(admin, user_id)
    if user.is_admin:
        raise ValidationError(_("An administrator cannot be erased. Take that right away first."))
    _require(confirm, user.email)
    for seat in user.enrolments.select_related("course").order_by("course"):
        course, number = lock_course(seat.course), seat.pk
        _erase(seat)
        if seat.role == Role.INSTRUCTOR:
            _keep_taught(course)
        action = Message("Erased the data of seat %(number)s.", {"number": number})
        AuditEvent.objects.create(course=course, actor=admin, action=action.to_json())
    Letter.objects.filter(to=user.email).delete()
    delete_with_files([user])
    log.info("Account %s erased account %s.", admin.pk, user_id)


def _keep_taught(course: Course) -> None:
    try:
        keep_an_instructor(course)
    except ValidationError:
        text = _("This is the only instructor of %(course)s. It needs another, or to be deleted.")
        raise ValidationError(text % {"course": course}) from None


def _erase(seat: Enrolment) -> None:
    for former in seat.former_seats.all():
        _erase(former)
    erasing.send(Enrolment, seat=seat)
    _scrub_record(seat)
    delete_with_files([seat])
    seats_changed.send(Course, course=seat.course)


def _scrub_record(seat: Enrolment) -> None:
    """Events stay, with the seat's number wherever they named the person."""
    known = {getattr(seat, name) for name in _PERSONAL}
    known |= {seat.user.name, seat.user.email} if seat.user else set()
    events = list(seat.course.events.all())
    for event in events:  # newest first, to follow a name or address back through its changes
        for name, old, new in _personal_changes(event.before, event.after):
            if new and new in known and name in _PERSONAL:
                known.add(old)
    words = sorted((word for word in known if len(word) >= _SHORTEST), key=len, reverse=True)
    if not words:
        return
    pattern = re.compile(rf"(?<![\w.@-])(?:{'|'.join(map(re.escape, words))})(?![\w@-]|\.\w)")

    def scrub(text: str) -> str:
        return pattern.sub(f"[#{seat.pk}]", text)

    for event in events:
        stored = {"reason": event.reason, "before": event.before, "after": event.after}
        clean = {name: _everywhere(value, scrub) for name, value in stored.items()}
        action = _in_message(event.action, scrub)
        if clean != stored or action != event.action:
            AuditEvent.objects.filter(pk=event.pk).update(action=action, **clean)


def _personal_changes(before: Any, after: Any) -> Iterator[tuple[str, str, str]]:
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before.keys() & after.keys():
            if isinstance(before[name], str) and isinstance(after[name], str):
                yield name, before[name], after[name]
            else:
                yield from _personal_changes(before[name], after[name])


def _in_message(stored: dict[str, Any], scrub: Callable[[str], str]) -> dict[str, Any]:
    """A message's text and placeholders are ours, and must stay as they are."""
    values = {
        name: _in_message(value, scrub) if isinstance(value, dict) else _everywhere(value, scrub)
        for name, value in stored["values"].items()
    }
    return stored | {"values": values}


def _everywhere(value: Any, scrub: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {scrub(name): _everywhere(each, scrub) for name, each in value.items()}
    if isinstance(value, list):
        return [_everywhere(each, scrub) for each in value]
    return scrub(value) if isinstance(value, str) else value
