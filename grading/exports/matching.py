"""Which students a learning management system would not recognise."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from courses.models import Enrolment


class Matching(NamedTuple):
    column: str  # the one that identifies a student
    unmatched: dict[int, str]  # by seat, why


def _repeated(keys: dict[int, str]) -> set[int]:
    counts = Counter(key.casefold() for key in keys.values())
    return {seat for seat, key in keys.items() if key and counts[key.casefold()] > 1}


def in_canvas(seats: Sequence[Enrolment]) -> Matching:
    """Canvas tries its own id, then the SIS id, then the login."""
    unmatched = {
        seat.pk: _("No Canvas id, student id or login.")
        for seat in seats
        if not (seat.lms_id or seat.student_id or seat.lms_login)
    }
    return Matching("ID", unmatched)


MOODLE_KEYS: dict[str, Callable[[Enrolment], str]] = {
    "Email address": lambda seat: seat.address,
    "ID number": lambda seat: seat.student_id,
    "Username": lambda seat: seat.lms_login,
}


def in_moodle(seats: Sequence[Enrolment]) -> Matching:
    """The teacher maps one column to a field of the user, so take the one that serves most."""
    options = [_by_column(seats, column) for column in MOODLE_KEYS]
    return min(options, key=lambda matching: len(matching.unmatched))


def _by_column(seats: Sequence[Enrolment], column: str) -> Matching:
    keys = {seat.pk: MOODLE_KEYS[column](seat) for seat in seats}
    empty, shared, typed = (
        _("Nothing for the column “%(column)s”.") % {"column": column},
        _("Another student has the same “%(column)s”.") % {"column": column},
        _("The address is one that the student typed, and no roster had it."),
    )
    unmatched = {seat.pk: typed for seat in seats if seat.email_typed and column == "Email address"}
    unmatched |= dict.fromkeys(_repeated(keys), shared)
    unmatched |= {seat: empty for seat, key in keys.items() if not key}
    return Matching(column, unmatched)


SYSTEMS = {"canvas": in_canvas, "moodle": in_moodle}
