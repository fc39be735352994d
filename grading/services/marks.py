"""Entering manual marks."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import Team
from competitions.services.locking import changing
from courses import audit
from courses.access import students_of
from courses.models import Enrolment
from grading.rules.manual import Manual
from grading.rules.numbers import plain
from grading.selectors.schemes import scheme_of
from scoring.messages import Message

LONGEST_COMMENT = 5000


class NewMark(NamedTuple):
    """For a team or for a student, as the component says. A value of None clears the mark."""

    key: str
    value: float | None
    comment: str = ""
    team_id: int | None = None
    enrolment_id: int | None = None


def set_marks(access: CompetitionAccess, marks: Sequence[NewMark], reason: str = "") -> int:
    """All or none. Return how many changed."""
    access.require_staff()
    with changing(access) as access:
        rules = {rule.key: rule for rule in scheme_of(access.competition).manual}
        owners: dict[str, dict[int, Any]] = {
            "team": access.competition.teams.in_bulk({mark.team_id for mark in marks}),
            "student": students_of(access.course).in_bulk({mark.enrolment_id for mark in marks}),
        }
        changed = 0
        for index, mark in enumerate(marks):
            rule = rules.get(mark.key)
            if fault := _fault(mark, rule, owners):
                raise ValidationError({f"marks[{index}]": fault})
            assert rule
            owner = owners[rule.per][mark.team_id or mark.enrolment_id or 0]
            changed += _put(access, rule, owner, mark, reason)
    return changed


def _fault(mark: NewMark, rule: Manual | None, owners: dict[str, dict[int, Any]]) -> str:
    if rule is None:
        return _("The scheme has no manual mark with the key “%(key)s”.") % {"key": mark.key[:50]}
    values = {"label": rule.label, "min": plain(rule.min), "max": plain(rule.max)}
    if rule.per == "team" and (mark.enrolment_id or mark.team_id not in owners["team"]):
        return _("“%(label)s” is given to a team of this competition.") % values
    if rule.per == "student" and (mark.team_id or mark.enrolment_id not in owners["student"]):
        return _("“%(label)s” is given to a student of this course.") % values
    if mark.value is None and mark.comment.strip():
        return _("A comment needs a mark. Enter one, or clear both.")
    if mark.value is not None and not rule.min <= mark.value <= rule.max:
        return _("“%(label)s” goes from %(min)s to %(max)s.") % values
    if len(mark.comment) > LONGEST_COMMENT:
        return _("A comment can have 5,000 characters.")
    return ""


def _put(
    access: CompetitionAccess, rule: Manual, owner: Team | Enrolment, mark: NewMark, reason: str
) -> bool:
    marks = access.competition.marks
    whose = "team" if isinstance(owner, Team) else "enrolment"
    which: dict[str, Any] = {"key": rule.key, whose: owner}
    before = dict(marks.filter(**which).values("value", "comment").first() or {})
    comment = mark.comment.replace("\r\n", "\n").strip()
    after = {} if mark.value is None else {"value": mark.value, "comment": comment}
    if before == after:
        return False
    values = {"label": rule.label, "who": str(owner)}
    if after:
        marks.update_or_create(defaults=after, **which)
        action = Message("Marked “%(label)s” for %(who)s.", values)
    else:
        marks.filter(**which).delete()
        action = Message("Cleared the mark “%(label)s” of %(who)s.", values)
    audit.record(access, action, reason=reason.strip(), before=before, after=after)
    return True
