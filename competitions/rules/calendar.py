"""When a competition opens, closes and reveals. Pure functions of the rules and `now`."""

from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from competitions.models import Competition, Extension


class Phase(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    LATE = "late"
    CLOSED = "closed"  # over for this team, but not yet revealed
    REVEALED = "revealed"  # uploads are practice


def deadline_for(competition: Competition, extensions: Iterable[Extension]) -> datetime:
    return max([competition.closes_at, *(one.closes_at for one in extensions if one.closes_at)])


def late_until(competition: Competition, deadline: datetime) -> datetime:
    # In UTC, so that a clock change neither adds nor takes an hour.
    return deadline.astimezone(UTC) + timedelta(hours=competition.late_hours)


def reveal_time(competition: Competition) -> datetime:
    """The earliest that the reveal can come. A hold can keep it back longer."""
    last_deadline = max(filter(None, [competition.closes_at, competition.extended_until]))
    return max(filter(None, [late_until(competition, last_deadline), competition.reveal_at]))


def is_revealed(competition: Competition, now: datetime) -> bool:
    held = competition.reveal_held or competition.final_unscored
    return competition.published and not held and now > reveal_time(competition)


def has_opened(competition: Competition, now: datetime) -> bool:
    return competition.published and (competition.opens_at is None or now >= competition.opens_at)


def phase_at(competition: Competition, deadline: datetime, now: datetime) -> Phase:
    if not has_opened(competition, now):
        return Phase.UPCOMING
    if now <= deadline:
        return Phase.OPEN
    if now <= late_until(competition, deadline):
        return Phase.LATE
    return Phase.REVEALED if is_revealed(competition, now) else Phase.CLOSED


def lateness(received_at: datetime, due_at: datetime | None, deadline: datetime) -> timedelta:
    """How late an upload is: by the deadline it was sent under or today's, whichever is kinder."""
    return max(received_at - max(due_at or received_at, deadline), timedelta(0))


def teams_lock_at(competition: Competition, deadline: datetime) -> datetime:
    return min(deadline, competition.team_deadline or deadline)


def day_around(now: datetime, zone: ZoneInfo) -> tuple[datetime, datetime]:
    """The start of the course's day and of the next, which can be 23 or 25 hours apart."""
    today = now.astimezone(zone).date()
    start, end = (
        datetime.combine(day, time.min, zone).astimezone(UTC)
        for day in (today, today + timedelta(days=1))
    )
    return start, end


def days_run(competition: Competition, now: datetime, zone: ZoneInfo) -> int:
    """Calendar days since it opened, today included."""
    opened = competition.opens_at or competition.created_at
    return max((now.astimezone(zone).date() - opened.astimezone(zone).date()).days + 1, 1)
