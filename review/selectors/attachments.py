"""Who may read which attachment: staff all, a team its own, the class what is published."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from competitions.access import CompetitionAccess
from competitions.models import Attachment, Team
from competitions.selectors.boards import board_for
from competitions.selectors.situation import deadline_of
from review import rules


def _all(access: CompetitionAccess) -> QuerySet[Attachment]:
    rows = Attachment.objects.filter(team__competition=access.competition)
    return rows.select_related("team", "author").order_by("-kind", "id")  # reports first


def managed(access: CompetitionAccess) -> QuerySet[Attachment]:
    """Those that the viewer may change, deadlines aside."""
    return _all(access) if access.is_staff else _all(access).filter(team=access.team)


def _published(access: CompetitionAccess) -> Q:
    if not rules.write_ups_open(access.competition, access.now):
        return Q(pk__in=[])
    return Q(shared=True, team__disqualified=False)


def open_attachment(access: CompetitionAccess, attachment_id: int) -> Attachment:
    rows = _all(access)
    if not access.is_staff:
        rows = rows.filter(Q(team=access.team) | _published(access))
    return get_object_or_404(rows, pk=attachment_id)


def due_for(access: CompetitionAccess, team: Team | None) -> datetime:
    return rules.attachments_due(access.competition, deadline_of(access, team))


def team_label(access: CompetitionAccess, team: Team) -> str:
    masked = access.competition.pseudonyms and not access.is_staff
    return team.pseudonym if masked else team.name


@dataclass(frozen=True)
class SharedFile:
    id: int
    name: str


@dataclass(frozen=True)
class WriteUp:
    team: str
    rank: int | None
    score: float | None
    files: list[SharedFile]


def write_ups(access: CompetitionAccess) -> list[WriteUp]:
    """In the order of the private board."""
    found: dict[int, WriteUp] = {}
    for one in _all(access).filter(_published(access)):
        if one.team_id not in found:
            row = board_for(access, "private").by_team.get(one.team_id)
            rank, score = (row.rank, row.score) if row else (None, None)
            found[one.team_id] = WriteUp(team_label(access, one.team), rank, score, [])
        found[one.team_id].files.append(SharedFile(one.pk, one.name))
    return sorted(found.values(), key=lambda one: (one.rank is None, one.rank, one.team))
