"""How many uploads a team may still make."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from competitions.models import Competition, Extension
from competitions.rules.calendar import Phase

REJECTIONS_AN_HOUR = 60


@dataclass(frozen=True)
class Usage:
    """Uploads that hold or have used an attempt. Those that took an extra one count apart."""

    today: int = 0
    total: int = 0  # practice aside
    extra: int = 0
    rejected_last_hour: int = 0


@dataclass(frozen=True)
class Attempts:
    daily_limit: int
    regular: int  # left today under the daily and total limits
    extra: int  # left of those that staff granted
    total: int | None  # left under the total limit, if there is one
    next_at: datetime | None  # when more arrive, if they will

    @property
    def left(self) -> int:
        return self.regular + self.extra


def attempts_left(
    competition: Competition,
    extensions: Sequence[Extension],
    usage: Usage,
    phase: Phase,
    *,
    day_ends: datetime,
    window_ends: datetime,
) -> Attempts:
    practice = phase is Phase.REVEALED
    daily_limit = competition.daily_limit + sum(one.extra_daily for one in extensions)
    regular = max(daily_limit - usage.today, 0)
    total = None
    if competition.total_limit is not None and not practice:
        total = max(competition.total_limit - usage.total, 0)
        regular = min(regular, total)
    extra = 0 if practice else max(sum(one.extra_attempts for one in extensions) - usage.extra, 0)
    more_will_come = total != 0 and (practice or day_ends <= window_ends)
    return Attempts(daily_limit, regular, extra, total, day_ends if more_will_come else None)


def merge_allowance(competition: Competition, days_run: int) -> int:
    """The most uploads that two teams may have between them and still merge."""
    allowance = competition.daily_limit * days_run
    return min(allowance, competition.total_limit or allowance)
