"""Changing one student's grade by hand, with a reason."""

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.services.locking import changing
from competitions.services.review import checked_reason
from courses import audit
from courses.access import students_of
from courses.services.members import label
from grading.models import Correction
from grading.rules.numbers import LARGEST, MOST_DECIMALS, half_up, plain
from grading.selectors.schemes import scheme_of
from scoring.messages import Message

Kind = Correction.Kind


def _require_right(access: CompetitionAccess, kind: str) -> None:
    access.require_staff()
    if kind == Kind.OVERRIDE:
        access.require_instructor()


def correct(
    access: CompetitionAccess, seat_id: int, kind: str, value: float, reason: str
) -> Correction:
    """Adjustments add up. An override takes the place of the last one."""
    _require_right(access, kind)
    reason = checked_reason(reason)
    if not abs(value) <= LARGEST or half_up(value, MOST_DECIMALS) != value:
        raise ValidationError(
            {"value": _("Give a number with up to 4 decimals, within a million.")}
        )
    if kind == Kind.ADJUSTMENT and not value:
        raise ValidationError({"value": _("An adjustment of 0 changes nothing.")})
    with changing(access) as access:
        if not scheme_of(access.competition).components:
            raise ValidationError(_("There is no grading scheme yet."))
        seat = get_object_or_404(students_of(access.course), pk=seat_id)
        theirs = access.competition.corrections.filter(enrolment=seat, kind=kind)
        before = {}
        action = Message("Adjusted the grade of %(who)s.", {"who": label(seat)})
        if kind == Kind.OVERRIDE:
            before = {old.kind: plain(old.value) for old in theirs}
            theirs.delete()
            action = Message("Overrode the grade of %(who)s.", {"who": label(seat)})
        audit.record(access, action, reason=reason, before=before, after={kind: plain(value)})
        return access.competition.corrections.create(
            enrolment=seat, kind=kind, value=value, reason=reason
        )


def take_back(access: CompetitionAccess, correction_id: int, reason: str) -> int:
    """Return the student's seat id."""
    access.require_staff()
    with changing(access) as access:
        correction = get_object_or_404(access.competition.corrections, pk=correction_id)
        _require_right(access, correction.kind)
        who = label(correction.enrolment)
        audit.record(
            access,
            Message("Took back a change to the grade of %(who)s.", {"who": who}),
            reason=checked_reason(reason),
            before={correction.kind: plain(correction.value), "reason": correction.reason},
        )
        correction.delete()
    return correction.enrolment_id
