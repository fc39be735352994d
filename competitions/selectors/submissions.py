"""Submissions as their viewer may see them. Pages and the API show nothing else."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from common.queue import CODE
from common.refusals import say
from competitions.access import CompetitionAccess, submissions_for
from competitions.models import PENDING, Status, Submission
from competitions.rules import calendar, finals
from competitions.selectors.boards import shown
from competitions.selectors.candidates import candidates_by_team, team_deadlines
from competitions.selectors.teams import teams_for


@dataclass(frozen=True)
class Entry:
    """What the viewer may not know is None or empty."""

    id: int
    status: str
    role: str
    team_id: int | None
    team: str  # or a baseline's name
    author: str
    message: str
    file_name: str
    is_code: bool
    charged: bool
    received_at: datetime
    late: bool
    practice: bool
    selected: bool
    final: bool  # selected, or filling an empty slot
    invalid_reason: str
    public_score: float | None
    withheld: bool
    sees_private: bool
    private_score: float | None
    secondary_public: Mapping[str, float | None]
    secondary_private: Mapping[str, float | None]
    train_score: float | None
    complexity: float | None
    fold_test: Mapping[str, float | None] | None
    notices: list[str]
    errors: list[str]
    staff_notes: list[str]

    @property
    def pending(self) -> bool:
        return self.status in PENDING

    @property
    def status_label(self) -> str:
        return str(Status(self.status).label)


def sees_private_of(access: CompetitionAccess, submission: Submission) -> bool:
    shared = access.competition.practice_private or not submission.practice
    return access.is_staff or (access.revealed and shared)


def listed(access: CompetitionAccess) -> QuerySet[Submission]:
    """Newest first, ready for `entries`."""
    return submissions_for(access).select_related("team", "author").order_by("-id")


def filtered(
    access: CompetitionAccess, search: str = "", status: str = "", team_id: int | None = None
) -> QuerySet[Submission]:
    """`status` may also be "invalid", "selected" or, for staff, "unscored" on the private rows."""
    found = listed(access)
    if team_id:
        found = found.filter(team=team_id)
    if status:
        special = {"invalid": ~Q(invalid_reason=""), "selected": Q(selected=True)}
        if access.is_staff:
            special["unscored"] = Q(status=Status.SCORED, private_score=None)
        found = found.filter(special.get(status, Q(status=status)))
    if search:
        matches = Q(message__icontains=search)
        if access.is_staff:
            matches |= Q(team__in=teams_for(access, search).order_by().values("pk"))
        found = found.filter(matches)
    return found


def entries(access: CompetitionAccess, submissions: Iterable[Submission]) -> list[Entry]:
    submissions = list(submissions)
    competition = access.competition
    team_ids = {one.team_id for one in submissions if one.team_id and one.status == Status.SCORED}
    slots, higher = competition.final_selections, competition.solution.higher_is_better
    final_ids = {
        candidate.id
        for candidates in candidates_by_team(competition, team_ids).values()
        for candidate in finals.finals(candidates, slots, higher)
    }
    deadlines = team_deadlines(competition)
    return [_entry(access, one, deadlines[one.team_id], one.pk in final_ids) for one in submissions]


def entry(access: CompetitionAccess, submission: Submission) -> Entry:
    return entries(access, [submission])[0]


def name_of(submission: Submission) -> str:
    """For staff and the team itself. Classmates get names from the board."""
    if submission.team:
        return submission.team.name
    return submission.name or (
        gettext("Constant") if submission.constant else gettext("Staff test")
    )


def _entry(access: CompetitionAccess, one: Submission, deadline: datetime, final: bool) -> Entry:
    competition, staff = access.competition, access.is_staff
    private = sees_private_of(access, one)
    on_ladder = competition.solution.ladder and not staff

    def each_shown(scores: Mapping[str, Any]) -> dict[str, float | None]:
        return {name: shown(competition, value, staff) for name, value in scores.items()}

    return Entry(
        id=one.pk,
        status=one.status,
        role=one.role,
        team_id=one.team_id,
        team=name_of(one),
        author=str(one.author or ""),
        message=one.message,
        file_name=one.file_name,
        is_code=one.is_code,
        charged=one.charged,
        received_at=one.received_at,
        late=not one.practice and bool(calendar.lateness(one.received_at, one.due_at, deadline)),
        practice=one.practice,
        selected=one.selected,
        final=final,
        invalid_reason=one.invalid_reason,
        public_score=one.public_score if staff else shown(competition, one.shown_score, False),
        withheld=one.withheld,
        sees_private=private,
        private_score=shown(competition, one.private_score, staff) if private else None,
        secondary_public={} if on_ladder else each_shown(one.secondary_public),
        secondary_private=each_shown(one.secondary_private) if private else {},
        train_score=shown(competition, one.train_score, staff),
        complexity=one.complexity,
        fold_test=one.fold_test,
        notices=[say(notice) for notice in [*one.intake_notices, *one.notices]],
        errors=[say(error) for error in one.errors],
        staff_notes=[*map(say, one.staff_notes), *filter(None, [one.fault])] if staff else [],
    )


def place_in_line(submission: Submission) -> int | None:
    """1 for the next to start."""
    if submission.status != Status.QUEUED:
        return None
    waiting = Submission.objects.filter(status=Status.QUEUED, queue=submission.queue)
    ahead = waiting.filter(ready_at__lt=submission.ready_at)
    if submission.queue != CODE or not submission.team_id:
        return ahead.count() + 1
    # Teams take turns, so another team is ahead once for each of this one's turns, at most.
    early: Counter[int | None] = Counter(ahead.values_list("team", flat=True))
    rounds, staff = early.pop(submission.team_id, 0), early.pop(None, 0)
    others = Counter(waiting.exclude(team=submission.team_id).values_list("team", flat=True))
    turns = sum(min(count, rounds + (team in early)) for team, count in others.items() if team)
    return staff + rounds + turns + 1
