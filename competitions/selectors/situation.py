"""Where one team stands with the calendar and the limits, now."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from common.prepared import prepared
from competitions.access import CompetitionAccess
from competitions.models import Competition, Extension, Member, Status, Submission, Team
from competitions.rules import calendar
from competitions.rules.calendar import Phase
from competitions.rules.limits import Attempts, Usage, attempts_left


@dataclass(frozen=True)
class Situation:
    phase: Phase
    deadline: datetime
    late_until: datetime
    usage: Usage
    attempts: Attempts

    @property
    def takes_uploads(self) -> bool:
        return self.phase in (Phase.OPEN, Phase.LATE, Phase.REVEALED)


def extensions_of(
    competition: Competition, team: Team | None, enrolment_id: int | None = None
) -> list[Extension]:
    """A team's own and its members', or those of a student who has no team yet."""
    if team is None:
        return list(competition.extensions.filter(enrolment=enrolment_id or 0))
    return _of_team(competition.pk, team.pk)


@prepared
def _of_team(competition_id: int, team_id: int) -> QuerySet[Extension]:
    members = Member.objects.filter(team=team_id).values("enrolment")
    theirs = Q(team=team_id) | Q(enrolment__in=members)
    return Extension.objects.filter(theirs, competition=competition_id)


def deadline_of(access: CompetitionAccess, team: Team | None = None) -> datetime:
    """This team's deadline, or else the viewer's own."""
    extensions = extensions_of(access.competition, team or access.team, access.enrolment.pk)
    return calendar.deadline_for(access.competition, extensions)


def deadlines_of(user: User, competitions: Sequence[Competition]) -> dict[int, datetime]:
    """One person's own deadline in each of many competitions, by its id."""
    teams = Member.objects.filter(enrolment__user=user).values("team")
    with_a_teammate = Member.objects.filter(
        team__in=teams, competition=OuterRef("competition"), enrolment=OuterRef("enrolment")
    )
    theirs = Q(enrolment__user=user) | Q(team__in=teams) | Exists(with_a_teammate)
    extended = [one for one in competitions if one.extended_until]
    granted = list(Extension.objects.filter(theirs, competition__in=extended))
    return {
        one.pk: calendar.deadline_for(one, [e for e in granted if e.competition_id == one.pk])
        for one in competitions
    }


@prepared
def counted_against(team_id: int) -> QuerySet[Any]:
    """A team's own uploads and those that it inherited.

    PostgreSQL would read the whole table for an OR.
    """
    fields = ("pk", "received_at", "status", "charged", "extra", "practice")
    uploads = Submission.objects.values_list(*fields, named=True)
    return uploads.filter(team=team_id).union(uploads.filter(heirs=team_id))


def _usage(team: Team | None, now: datetime, day: tuple[datetime, datetime]) -> Usage:
    uploads = counted_against(team.pk) if team else []
    regular = [one for one in uploads if one.charged and not one.extra]
    rejected = [one for one in uploads if one.status == Status.REJECTED]
    return Usage(
        sum(day[0] <= one.received_at < day[1] for one in regular),
        sum(not one.practice for one in regular),
        sum(one.charged and one.extra for one in uploads),
        sum(one.received_at > now - timedelta(hours=1) for one in rejected),
    )


def situation_of(access: CompetitionAccess) -> Situation:
    competition, now = access.competition, access.now
    extensions = extensions_of(competition, access.team, access.enrolment.pk)
    deadline = calendar.deadline_for(competition, extensions)
    late_until = calendar.late_until(competition, deadline)
    phase = calendar.phase_at(competition, deadline, now)
    day = calendar.day_around(now, access.course.zone)
    usage = _usage(access.team, now, day)
    attempts = attempts_left(
        competition, extensions, usage, phase, day_ends=day[1], window_ends=late_until
    )
    return Situation(phase, deadline, late_until, usage, attempts)
