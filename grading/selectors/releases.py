"""What a release would change, and what stands in its way."""

from hashlib import sha256

from django.utils.translation import gettext as _

from common.refusals import say
from competitions.models import PENDING, Status, Submission
from grading.selectors.gradebook import Gradebook, Row


def changes(book: Gradebook) -> list[Row]:
    """Those whose grade a release would change, then those with only another explanation."""
    if book.release is None:
        return book.rows
    same = (row for row in book.rows if row.released == row.grade.value)
    return [*book.changed, *filter(book.is_stale, same)]


def fingerprint(book: Gradebook) -> str:
    """It tells whether the grades are still those that the instructor looked at."""
    grades = [(row.student.pk, row.grade.value) for row in book.rows]
    return sha256(repr(grades).encode()).hexdigest()[:16]


def obstacles(book: Gradebook) -> list[str]:
    """Why the grades cannot be released now."""
    competition = book.access.competition
    if not book.scheme.components:
        return [_("There is no grading scheme yet.")]
    found = sorted({say(row.grade.waits_for) for row in book.rows if row.grade.waits_for})
    if not book.access.revealed:
        found.append(_("Grades show private scores, so they wait for the reveal."))
    if competition.next_solution_id:
        found.append(_("The submissions are being rescored."))
    if _counting(book, *PENDING):
        found.append(_("Some submissions are still waiting for their score."))
    return found


def doubts(book: Gradebook) -> list[str]:
    """What the instructor has to accept in order to release."""
    found = []
    if book.unmarked:
        text = _("Students who lack a manual mark: %(count)s. It counts as 0, or as a factor of 1.")
        found.append(text % {"count": book.unmarked})
    if failed := _counting(book, Status.FAILED):
        text = _("Submissions that Referee failed to score, and that do not count: %(count)s.")
        found.append(text % {"count": failed})
    return found


def _counting(book: Gradebook, *statuses: str) -> int:
    found = book.access.competition.submissions.filter(
        status__in=statuses, practice=False, invalid_reason=""
    )
    return found.exclude(role=Submission.Role.TEST).count()
