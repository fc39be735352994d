"""The submissions that can stand on a board, and the deadlines that say which were late."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from django.db.models import QuerySet

from competitions.models import Competition, Status, Submission
from competitions.rules import calendar
from competitions.rules.finals import Candidate


def team_deadlines(competition: Competition) -> defaultdict[int | None, datetime]:
    """Each team's deadline, by its id."""
    deadlines: defaultdict[int | None, datetime] = defaultdict(lambda: competition.closes_at)
    if competition.extended_until is None:
        return deadlines
    granted = competition.extensions.exclude(closes_at=None)
    in_team = competition.members.filter(enrolment__in=granted.values("enrolment"))
    team_of = dict(in_team.values_list("enrolment", "team"))
    by_team = defaultdict(list)
    for extension in granted:
        by_team[extension.team_id or team_of.get(extension.enrolment_id or 0)].append(extension)
    for team_id in filter(None, by_team):
        deadlines[team_id] = calendar.deadline_for(competition, by_team[team_id])
    return deadlines


def valid_entries(competition: Competition) -> QuerySet[Submission]:
    """Teams' scored submissions, without practice and without those that staff invalidated."""
    return competition.submissions.filter(
        role=Submission.Role.ENTRY, status=Status.SCORED, practice=False, invalid_reason=""
    )


def candidates_by_team(
    competition: Competition, team_ids: Collection[int] | None = None
) -> dict[tuple[int, bool], list[Candidate]]:
    """By team id and whether they were late. A disqualified team has none."""
    if team_ids is not None and not team_ids:
        return {}
    entries = valid_entries(competition).filter(team__disqualified=False)
    if team_ids is not None:
        entries = entries.filter(team__in=team_ids)
    found = defaultdict(list)
    for team_id, candidate, lateness in with_lateness(competition, entries):
        found[team_id, bool(lateness)].append(candidate)
    return found


def with_lateness(
    competition: Competition, entries: QuerySet[Submission]
) -> Iterator[tuple[int, Candidate, timedelta]]:
    """Each entry's team id, the entry, and how late it was."""
    deadlines = team_deadlines(competition)
    fields = ("id", "received_at", "shown_score", "private_score", "selected", "withheld")
    for team_id, due_at, *values in entries.values_list("team", "due_at", *fields):
        candidate = Candidate(*values)
        lateness = calendar.lateness(candidate.received_at, due_at, deadlines[team_id])
        yield team_id, candidate, lateness


def baseline_candidates(competition: Competition) -> list[Candidate]:
    scored = competition.submissions.filter(role=Submission.Role.BASELINE, status=Status.SCORED)
    fields = ("id", "received_at", "public_score", "private_score", "selected")
    return [Candidate(*values) for values in scored.values_list(*fields)]
