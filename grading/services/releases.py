"""Showing students their grades, as a snapshot that later changes do not touch."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.services.locking import changing
from courses import audit
from courses.services.members import label
from grading.models import Release, ReleasedGrade
from grading.rules.numbers import plain
from grading.selectors.gradebook import Gradebook, gradebook_of
from grading.selectors.releases import changes, doubts, fingerprint, obstacles
from scoring.messages import Message


def release(
    access: CompetitionAccess, reason: str = "", *, despite_doubts: bool = False, seen: str = ""
) -> Release:
    """`seen` is the fingerprint of the grades that the instructor looked at, if any."""
    access.require_instructor()
    with changing(access) as access:
        book = gradebook_of(access)
        if found := obstacles(book):
            raise ValidationError(found)
        if seen and seen != fingerprint(book):
            raise ValidationError(_("Grades have changed since you looked. Check them again."))
        if book.release and not changes(book):
            return book.release
        if not despite_doubts and (found := doubts(book)):
            raise ValidationError({"despite_doubts": [*found, _("Confirm to release anyway.")]})
        action, moved = Message("Released the grades."), book.rows
        if book.release:
            action, moved = Message("Released the grades anew."), book.changed
        audit.record(
            access,
            action,
            reason=reason.strip(),
            before={label(row.student): plain(row.released) for row in book.changed},
            after={label(row.student): plain(row.grade.value) for row in moved},
        )
        return _freeze(book)


def _freeze(book: Gradebook) -> Release:
    frozen, _created = Release.objects.update_or_create(
        competition=book.access.competition,
        defaults={
            "at": book.access.now,
            "scheme": book.scheme.to_json(),
            "out_of": book.scheme.points_possible,
        },
    )
    # A dropped student's goes too: should they return, it would explain an older state.
    frozen.grades.all().delete()
    ReleasedGrade.objects.bulk_create(
        ReleasedGrade(
            release=frozen,
            enrolment=row.student,
            value=row.grade.value or 0.0,
            basis=row.basis,
            parts=row.parts,
            steps=[step.to_json() for step in row.grade.steps],
        )
        for row in book.rows
    )
    return frozen


def withdraw(access: CompetitionAccess, reason: str = "") -> None:
    access.require_instructor()
    with changing(access) as access:
        if Release.objects.filter(competition=access.competition).delete()[0]:
            audit.record(access, Message("Withdrew the released grades."), reason=reason.strip())
