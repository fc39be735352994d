"""Staff put students into teams, from a file or a list."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from common.files import check_size
from competitions.access import CompetitionAccess
from competitions.models import Competition, Member, Team
from competitions.services import regrouping, standings
from competitions.services.entering import new_team
from competitions.services.locking import changing
from competitions.services.teams import clean_team_name
from courses import audit
from courses.access import students_of
from scoring.messages import Message
from scoring.tables import Limits, name_key, read_table

FILE_LIMITS = Limits(max_bytes=10 * 2**20, max_unpacked_bytes=10 * 2**20, max_rows=20_000)
TEAM_COLUMNS = ("team", "team name", "equipo", "group name", "group", "groups", "grupo", "grupos")
STUDENT_COLUMNS = (
    *("email", "email address", "e-mail", "correo", "dirección de correo", "correo electrónico"),
    *("student id", "SIS User ID", "user_id", "ID number", "número de ID", "login_id", "student"),
    *("ID de estudiante", "estudiante", "id"),
)
ERRORS_SHOWN = 20


class Assignment(NamedTuple):
    line: int
    student: str  # an email, a student id or an LMS login
    team: str


def read_assignments(data: bytes) -> list[Assignment]:
    table = read_table(data, FILE_LIMITS)
    names = {name_key(name): name for name in table.names}
    teams, students = (
        [table.text(names[key]).to_pylist() for key in map(name_key, wanted) if key in names]
        for wanted in (TEAM_COLUMNS, STUDENT_COLUMNS)
    )
    if not (teams and students):
        raise ValidationError(
            _("The file needs a column named “team” and one named “email” or “student id”.")
        )
    return [
        Assignment(table.line(row), next(filter(None, cells), ""), team)
        for row, (team, *cells) in enumerate(zip(teams[0], *students, strict=True))
        if team
    ]


def assign_from_file(access: CompetitionAccess, file: "File[Any]") -> int:
    access.require_staff()
    check_size(file, FILE_LIMITS.max_bytes)
    return assign(access, read_assignments(file.read()))


def assign(access: CompetitionAccess, assignments: Sequence[Assignment], reason: str = "") -> int:
    """Return how many students moved. A team that moves whole takes its work along."""
    access.require_staff()
    with changing(access) as access:
        competition = access.competition
        wanted = _by_team(access, assignments)
        teams = {team.name.casefold(): team for team in competition.teams.all()}
        targets = {
            name: teams.get(name.casefold()) or new_team(competition, name) for name in wanted
        }
        target_of = {seat: targets[name] for name, seats in wanted.items() for seat in seats}
        moved = _regroup(competition, target_of)
        sizes = Counter(competition.members.values_list("team", flat=True))
        if large := [t.name for t in targets.values() if sizes[t.pk] > competition.max_team_size]:
            raise ValidationError(
                _("These teams would be over the size limit of %(limit)d: %(teams)s.")
                % {"limit": competition.max_team_size, "teams": ", ".join(large[:ERRORS_SHOWN])}
            )
        if moved:
            standings.refresh_teams(competition)
            after = {row.student: row.team for row in assignments}
            audit.record(access, Message("Assigned students to teams."), reason=reason, after=after)
    return moved


def _by_team(access: CompetitionAccess, assignments: Sequence[Assignment]) -> dict[str, list[int]]:
    seats: defaultdict[str, set[int]] = defaultdict(set)
    for pk, *keys in students_of(access.course).values_list(
        "pk", "email", "student_id", "lms_login"
    ):
        for key in filter(None, keys):
            seats[key.casefold()].add(pk)
    spellings: dict[str, str] = {}
    team_of: dict[int, str] = {}
    errors = []
    for row in assignments:
        values = {"line": row.line, "student": row.student[:80]}
        try:
            name = clean_team_name(row.team)
        except ValidationError:
            errors.append(_("Line %(line)d: a team's name has 1 to 60 characters.") % values)
            continue
        name = spellings.setdefault(name.casefold(), name)
        found = seats.get(row.student.strip().casefold(), set())
        if len(found) != 1:
            errors.append(_("Line %(line)d: “%(student)s” is not one student here.") % values)
        elif team_of.setdefault(min(found), name) != name:
            errors.append(_("Line %(line)d: “%(student)s” is already in another team.") % values)
    if errors:
        raise ValidationError(errors[:ERRORS_SHOWN])
    wanted = defaultdict(list)
    for seat, name in team_of.items():
        wanted[name].append(seat)
    return wanted


def _regroup(competition: Competition, target_of: dict[int, Team]) -> int:
    current = defaultdict(list)
    for member in competition.members.select_related("team"):
        current[member.team].append(member)
    placed = {member.enrolment_id for members in current.values() for member in members}
    newcomers = [
        Member(competition=competition, team=team, enrolment_id=seat)
        for seat, team in target_of.items()
        if seat not in placed
    ]
    Member.objects.bulk_create(newcomers)
    moved, targets = len(newcomers), set(target_of.values())
    for team, members in current.items():
        going = {member: target_of.get(member.enrolment_id, team) for member in members}
        going = {member: into for member, into in going.items() if into != team}
        moved += len(going)
        if len(going) < len(members):
            for member, into in going.items():
                regrouping.move(member, into)
        elif len(set(going.values())) == 1 and team not in targets and not team.disqualified:
            regrouping.merge(competition, team, going[members[0]])
        elif team.submissions.exists():
            raise ValidationError(
                _("This would leave the submissions of %(team)s with no member.") % {"team": team}
            )
        elif team.attachments.exists() or team.extensions.exists():
            raise ValidationError(
                _("%(team)s has attached files or an extension. Remove them before splitting it.")
                % {"team": team}
            )
        else:
            for member, into in going.items():
                regrouping.move(member, into)
            if team not in targets:
                team.delete()
    return moved
