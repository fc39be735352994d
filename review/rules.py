"""When code and reports are due, and when classmates may read them."""

from datetime import datetime

from competitions.models import Competition
from competitions.rules import calendar

MOST_BYTES = 50 * 2**20
MOST_FILES = 20


def attachments_due(competition: Competition, deadline: datetime) -> datetime:
    """For a team with this `deadline`. An extension never leaves it unable to hand in."""
    last_upload = calendar.late_until(competition, deadline)
    if competition.attachments_until is None:
        return last_upload
    if deadline > competition.closes_at:
        return max(competition.attachments_until, last_upload)
    return competition.attachments_until


def write_ups_open(competition: Competition, now: datetime) -> bool:
    """Not while some team can still hand in a report of its own."""
    due = competition.attachments_until
    return calendar.is_revealed(competition, now) and (due is None or now > due)
