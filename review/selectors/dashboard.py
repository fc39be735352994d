"""How the class is doing, for staff."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone

from common.refusals import say
from competitions.access import CompetitionAccess
from competitions.models import Status, Submission
from competitions.selectors.boards import Row, board_for
from competitions.selectors.candidates import valid_entries
from courses.access import students_of
from courses.models import Enrolment
from scoring.ranking import loss, tied

MOST_BARS = 30
CAUSES_SHOWN = 8
REJECTIONS_READ = 2000


def _uploads(access: CompetitionAccess) -> QuerySet[Submission]:
    access.require_staff()
    return access.competition.submissions.filter(role=Submission.Role.ENTRY)


def without_score(access: CompetitionAccess) -> QuerySet[Enrolment]:
    """Students whose team has no valid scored submission, or who have no team."""
    access.require_staff()
    competition = access.competition
    scoring = competition.members.filter(team__in=valid_entries(competition).values("team"))
    missing = students_of(access.course).exclude(pk__in=scoring.values("enrolment"))
    return missing.order_by("name", "email", "id")


def below_baseline(
    access: CompetitionAccess, baseline_id: int | None = None
) -> tuple[Row | None, list[Row]]:
    """A baseline, and the teams whose public score is worse, worst first.

    By default it is the easiest of those that the instructor added, or else the constant one.
    """
    access.require_staff()
    board, higher = board_for(access, "public"), access.competition.solution.higher_is_better
    chosen = [row for row in board.baselines if row.submission_id == baseline_id]
    candidates = chosen or [row for row in board.baselines if row.name] or board.baselines
    if not candidates:
        return None, []
    bar = candidates[-1]
    best: dict[int | None, Row] = {}
    for row in board.rows:  # best first, so a team's better late work counts here
        best.setdefault(row.team_id, row)
    return bar, [
        row
        for row in reversed(best.values())
        if row.team_id
        and loss(row.score, higher) > loss(bar.score, higher)
        and not tied(row.score, bar.score)
    ]


class Cause(NamedTuple):
    example: str
    submission_id: int  # where the example is from
    uploads: int
    teams: int


def commonest_rejections(access: CompetitionAccess) -> list[Cause]:
    """Among the latest. Messages that differ only in their rows and values are one cause."""
    rejected = _uploads(access).filter(status=Status.REJECTED).order_by("-id")
    counts: Counter[str] = Counter()
    examples: dict[str, tuple[Any, int]] = {}
    teams = set()
    for pk, team, errors in rejected.values_list("pk", "team", "errors")[:REJECTIONS_READ]:
        for text, error in {error["text"]: error for error in errors}.items():
            counts[text] += 1
            examples.setdefault(text, (error, pk))
            teams.add((text, team))
    by_teams = Counter(text for text, _ in teams)
    return [
        Cause(say(examples[text][0]), examples[text][1], count, by_teams[text])
        for text, count in counts.most_common(CAUSES_SHOWN)
    ]


@dataclass(frozen=True)
class Activity:
    """Uploads in each period of `days` days, from the first upload to the latest."""

    days: int
    periods: list[tuple[date, int]]
    total: int
    rejected: int


def activity(access: CompetitionAccess) -> Activity:
    uploads, zone = _uploads(access), access.course.zone
    span = uploads.aggregate(
        first=Min("received_at"),
        last=Max("received_at"),
        total=Count("id"),
        rejected=Count("id", filter=Q(status=Status.REJECTED)),
    )
    if not span["total"]:
        return Activity(1, [], 0, 0)
    first, last = (timezone.localdate(span[end], zone) for end in ("first", "last"))
    days = (last - first).days // MOST_BARS + 1
    starts = [first + timedelta(days=n) for n in range(0, (last - first).days + 1, days)]
    # Counts since each midnight, because SQLite truncates dates in Python, a row at a time.
    since = uploads.aggregate(
        **{
            f"n{n}": Count("id", filter=Q(received_at__gte=datetime.combine(day, time.min, zone)))
            for n, day in enumerate(starts)
        }
    )
    periods = [(day, since[f"n{n}"] - since.get(f"n{n + 1}", 0)) for n, day in enumerate(starts)]
    return Activity(days, periods, span["total"], span["rejected"])
