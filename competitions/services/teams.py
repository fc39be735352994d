"""What students do with their own team."""

import unicodedata

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import Competition, Member, Team, TeamInvitation
from competitions.rules import calendar
from competitions.rules.limits import merge_allowance
from competitions.selectors.situation import counted_against, deadline_of
from competitions.services import regrouping, standings
from competitions.services.entering import new_team, team_or_solo
from competitions.services.locking import changing, save
from courses import audit
from courses.access import students_of
from scoring.messages import Message


def clean_team_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= 60 or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise ValidationError({"name": _("Give the team a name of up to 60 characters.")})
    return name


def team_named(competition: Competition, name: str) -> Team | None:
    # In Python, since SQLite folds the case of ASCII letters only.
    for pk, other in competition.teams.values_list("pk", "name"):
        if other.casefold() == name.casefold():
            return Team.objects.get(pk=pk)
    return None


def _set_name(competition: Competition, team: Team, text: str) -> None:
    name = clean_team_name(text)
    if team_named(competition, name) not in (None, team):
        raise ValidationError({"name": _("Another team has this name.")})
    team.name = name
    team.save(update_fields=["name"])
    save(competition)


def rename(access: CompetitionAccess, name: str) -> Team:
    with changing(access) as access:
        team = team_or_solo(access)
        _set_name(access.competition, team, name)
    return team


def rename_as_staff(access: CompetitionAccess, team_id: int, name: str) -> Team:
    access.require_staff()
    with changing(access) as access:
        team = get_object_or_404(access.competition.teams, pk=team_id)
        before = team.name
        _set_name(access.competition, team, name)
        audit.record(
            access, Message("Renamed a team."), before={"name": before}, after={"name": team.name}
        )
    return team


def is_locked(access: CompetitionAccess, team: Team | None) -> bool:
    return access.now > calendar.teams_lock_at(access.competition, deadline_of(access, team))


def _require_unlocked(access: CompetitionAccess, team: Team) -> None:
    if team.disqualified:
        raise PermissionDenied(_("A disqualified team cannot change its members."))
    if is_locked(access, team):
        raise PermissionDenied(_("The team deadline has passed, so teams are locked."))


def _require_room(competition: Competition, size: int) -> None:
    if size > competition.max_team_size:
        raise ValidationError(
            _("That would make the team too large (limit: %(limit)d).")
            % {"limit": competition.max_team_size}
        )


def invitations_of(access: CompetitionAccess) -> QuerySet[TeamInvitation]:
    """Those sent to this student, and those that their team has sent."""
    me = access.enrolment.pk
    return (
        TeamInvitation.objects.filter(team__competition=access.competition)
        .filter(Q(invited=me) | Q(team=access.team or 0))
        .select_related("invited", "sender", "team")
        .order_by("id")
    )


def invite(access: CompetitionAccess, email: str) -> TeamInvitation:
    with changing(access) as access:
        team = team_or_solo(access)
        _require_unlocked(access, team)
        address = email.strip().lower()
        matches = students_of(access.course).filter(Q(email=address) | Q(user__email=address))
        invited = matches.order_by("email_typed", "id").first() if address else None
        if invited is None:
            raise ValidationError({"email": _("No student of this course has this address.")})
        if team.members.filter(enrolment=invited).exists():
            raise ValidationError({"email": _("This student is already in your team.")})
        _require_room(access.competition, team.members.count() + 1)
        return team.invitations.get_or_create(
            invited=invited, defaults={"sender": access.enrolment}
        )[0]


def drop_invitation(access: CompetitionAccess, invitation_id: int) -> None:
    """Decline it, or take it back."""
    get_object_or_404(invitations_of(access), pk=invitation_id).delete()


def accept(access: CompetitionAccess, invitation_id: int) -> Team:
    """The student's whole team merges into the one that invited them."""
    with changing(access) as access:
        received = invitations_of(access).filter(invited=access.enrolment.pk)
        invitation = get_object_or_404(received, pk=invitation_id)
        into, mine = invitation.team, team_or_solo(access)
        if into == mine:  # staff put them in it meanwhile
            invitation.delete()
            return into
        competition = access.competition
        _require_unlocked(access, mine)
        _require_unlocked(access, into)
        _require_room(competition, Member.objects.filter(team__in=[mine, into]).count())
        uploads = {*counted_against(mine.pk), *counted_against(into.pk)}
        used = sum(one.charged and not (one.extra or one.practice) for one in uploads)
        days = calendar.days_run(competition, access.now, access.course.zone)
        if used > (allowed := merge_allowance(competition, days)):
            raise ValidationError(
                _(
                    "Between them the two teams have used %(used)d attempts, and one team could "
                    "have used only %(allowed)d by now, so they cannot merge."
                )
                % {"used": used, "allowed": allowed}
            )
        regrouping.merge(competition, mine, into)
        standings.refresh_teams(competition, [into.pk])
    return into


def leave(access: CompetitionAccess) -> Team:
    """Go on as a team of one."""
    with changing(access) as access:
        old = team_or_solo(access)
        _require_unlocked(access, old)
        if old.members.count() == 1:
            raise ValidationError(_("You are the only member, so there is no team to leave."))
        team = new_team(access.competition)
        regrouping.move(old.members.get(enrolment=access.enrolment.pk), team)
        # The old team may have lost an extension that was this member's.
        standings.refresh_teams(access.competition, [old.pk])
    return team
