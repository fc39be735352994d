"""Teams and extensions, for staff."""

from django.db.models import Q, QuerySet

from competitions.access import CompetitionAccess
from competitions.models import Extension, Team


def teams_for(access: CompetitionAccess, search: str = "") -> QuerySet[Team]:
    access.require_staff()
    teams = access.competition.teams.prefetch_related("members__enrolment").order_by("name", "id")
    if not search:
        return teams
    in_seat = Q()
    for name in ("name", "email", "student_id"):
        in_seat |= Q(**{f"enrolment__{name}__icontains": search})
    theirs = access.competition.members.filter(in_seat).values("team")
    return teams.filter(Q(name__icontains=search) | Q(pseudonym__iexact=search) | Q(pk__in=theirs))


def extensions_for(access: CompetitionAccess) -> QuerySet[Extension]:
    access.require_staff()
    return access.competition.extensions.select_related("enrolment", "team")
