"""Importing a roster of students: all of it, or nothing."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from common.files import check_size
from courses.access import Access
from courses.audit import record
from courses.models import Course, Enrolment
from courses.rules import roster_rows
from courses.rules.roster_plan import Change, Plan, plan_import
from courses.rules.roster_rows import Roster, Row
from courses.services import members
from courses.services.claims import save_seats, seat_verified_accounts
from courses.services.courses import lock_course
from courses.signals import seats_changed
from scoring.messages import Message

_SAVED = [*roster_rows.LONGEST, "email", "email_typed", "status", "invitation_round"]


def read_roster(access: Access, file: "File[Any] | None", text: str) -> Roster:
    access.require_instructor()
    if bool(file) == bool(text.strip()):
        raise ValidationError(_("Either choose a file or paste a list."))
    if not file:
        return roster_rows.read_pasted(text)
    check_size(file, roster_rows.MAX_BYTES)
    return roster_rows.read_file(file.read())


def preview(access: Access, rows: Sequence[Row]) -> Plan:
    access.require_instructor()
    seats = members.listed_seats(access.course).filter(merged_into=None).select_related("user")
    return plan_import(rows, list(seats.order_by("pk")))


@transaction.atomic
def import_roster(
    access: Access, rows: Sequence[Row], drop_missing: bool = False, same_people: bool | None = None
) -> Plan:
    """`same_people` says whether doubtful rows are the students who typed their address."""
    course = lock_course(access.course)
    plan = preview(access, rows)
    if plan.doubtful and same_people is None:
        text = _(
            "Some students joined with an address of this roster that they have not confirmed. "
            "Say whether they are the same people."
        )
        raise ValidationError({"same_people": text})
    if same_people:
        plan.changed += plan.doubtful
    else:
        plan.new += [change.row for change in plan.doubtful]
    plan.doubtful = []
    if plan.new or plan.changed:
        _write(access, plan)
        seat_verified_accounts(course)
        seats_changed.send(Course, course=course)
    if drop_missing:
        reason = _("Not on the imported roster.")
        members.set_enrolled(access, [seat.pk for seat in plan.missing], False, reason)
    return plan


def _write(access: Access, plan: Plan) -> None:
    before = {members.label(change.seat): change.before for change in plan.changed}
    after: dict[str, Any] = {members.label(change.seat): change.after for change in plan.changed}
    new = [Enrolment(course=access.course, **row.values) for row in plan.new]
    after |= {members.label(seat): seat.role for seat in new}
    changed = [_apply(change) for change in plan.changed]
    save_seats(changed, _SAVED)
    given = [seat.address for seat in new + changed if seat.address and not seat.email_typed]
    members.take_back_addresses(access.course, given)
    Enrolment.objects.bulk_create(new)
    action = Message(
        "Imported a roster. New seats: %(new)s. Changed: %(changed)s.",
        {"new": len(new), "changed": len(changed)},
    )
    record(access, action, before=before, after=after)


def _apply(change: Change) -> Enrolment:
    # A copy, so that the plan can still tell what there was before.
    fields = {
        field.attname: getattr(change.seat, field.attname) for field in Enrolment._meta.fields
    }
    seat = Enrolment(**fields | change.after)
    seat.email_typed &= "email" not in change.after
    seat.invitation_round += bool(change.seat.address) and seat.address != change.seat.address
    return seat
