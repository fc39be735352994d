"""Teams and extensions, for staff."""

from django.db.models import Q, QuerySet

from competitions.access import CompetitionAccess
from competitions.models import Extension, Team
from courses.access import students_of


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


def recipients(access: CompetitionAccess) -> dict[str, list[tuple[str, str]]]:
    """Who can be given an extension: a value and a label for each student and each team."""
    access.require_staff()
    seats = students_of(access.course).order_by("name", "email")
    teams = access.competition.teams.order_by("name").values_list("pk", "name")
    return {
        "students": [
            (f"enrolment:{pk}", " · ".join(filter(None, names)))
            for pk, *names in seats.values_list("pk", "name", "email", "student_id")
        ],
        "teams": [(f"team:{pk}", name) for pk, name in teams],
    }
