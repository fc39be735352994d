"""Making one seat of two that belong to the same student. The course is locked."""

from django.db import IntegrityError, transaction
from django.db.models import ManyToOneRel

from courses.access import Access
from courses.audit import record
from courses.models import Course, Enrolment
from courses.signals import seats_changed, seats_merged
from scoring.messages import Message

_FROM_ROSTER = ("name", "email", "student_id", "lms_id", "lms_login", "lms_name", "section")


def merge(access: Access, kept: Enrolment, spare: Enrolment, reason: str = "") -> Enrolment:
    """`kept` takes the spare seat's details and work."""
    action = Message("Merged a second seat into that of %(person)s.", {"person": str(kept)})
    after = {name: getattr(spare, name) for name in _FROM_ROSTER if getattr(spare, name)}
    before = {name: getattr(kept, name) for name in after}
    for name, value in after.items():
        setattr(kept, name, value)
    kept.email_typed &= not spare.email
    kept.save()
    if _move_work(spare, kept):
        spare.delete()
    else:
        # Both had, say, a team in one competition. The spare's stays with it, for staff to see.
        spare.name, spare.status = str(spare)[:200], Enrolment.Status.DROPPED
        spare.email = spare.student_id = spare.lms_id = spare.lms_login = ""
        spare.merged_into = kept
        spare.invitation_round += 1
        spare.save()
    record(access, action, reason=reason, before=before, after=after)
    seats_merged.send(Enrolment, kept=kept)
    seats_changed.send(Course, course=access.course)
    return kept


def _move_work(spare: Enrolment, kept: Enrolment) -> bool:
    """Repoint every row of any app. Return whether all of them could move."""
    complete = True
    for relation in Enrolment._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ManyToOneRel):
            continue
        rows, name = relation.field.model._base_manager, relation.field.name
        for pk in list(rows.filter(**{name: spare}).values_list("pk", flat=True)):
            try:
                with transaction.atomic():
                    rows.filter(pk=pk).update(**{name: kept})
            except IntegrityError:
                complete = False
    return complete
