"""Making teams. Call these while holding the lock."""

from collections.abc import Sequence

from competitions.access import CompetitionAccess
from competitions.models import Competition, Member, Team
from competitions.rules import names


def new_team(competition: Competition, name: str = "") -> Team:
    start = competition.teams.count()

    def first_free(words: Sequence[str], lookup: str) -> str:
        offered = names.names_from(words, start)
        return next(
            one for one in offered if not competition.teams.filter(**{lookup: one}).exists()
        )

    return competition.teams.create(
        name=name or first_free(names.STARS, "name__iexact"),
        pseudonym=first_free(names.CONSTELLATIONS, "pseudonym"),
    )


def team_or_solo(access: CompetitionAccess) -> Team:
    """The student's team. Who has none enters as a team of one."""
    access.require_student()
    if access.team:
        return access.team
    team = new_team(access.competition)
    Member.objects.create(competition=access.competition, team=team, enrolment=access.enrolment)
    return team
