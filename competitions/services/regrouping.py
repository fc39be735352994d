"""Moving people between teams, without losing work or refreshing a limit. Hold the lock."""

from competitions.hooks import teams_merging
from competitions.models import Competition, Member, Rescored, Team, TeamInvitation
from competitions.selectors.candidates import team_deadlines
from competitions.selectors.situation import counted_against
from competitions.services.selection import choices_of


def merge(competition: Competition, absorbed: Team, into: Team) -> None:
    assert absorbed != into, "Deleting the absorbed team would delete the work of both."
    both_chose = all(team.submissions.filter(selected=True).exists() for team in (absorbed, into))
    into.inherited.add(*absorbed.inherited.all())
    for rows in (absorbed.submissions, absorbed.members, absorbed.extensions, absorbed.attachments):
        rows.update(team=into)
    if both_chose:
        _clear_overfull_selections(competition, into)
    Rescored.objects.filter(submission__team=into, solution__ladder=True).delete()
    TeamInvitation.objects.filter(team=into, invited__in=into.members.values("enrolment")).delete()
    teams_merging.send(Team, absorbed=absorbed, into=into)
    absorbed.delete()


def _clear_overfull_selections(competition: Competition, team: Team) -> None:
    choices = choices_of(team, team_deadlines(competition)[team.pk]).values()
    for late in (False, True):
        chosen = [one.pk for one, is_late in choices if one.selected and is_late == late]
        if len(chosen) > competition.final_selections:
            team.submissions.filter(pk__in=chosen).update(selected=False)


def move(member: Member, into: Team) -> None:
    """The work stays with the old team. The attempts that it used follow the member too."""
    into.inherited.add(*(one.pk for one in counted_against(member.team_id)))
    TeamInvitation.objects.filter(team=member.team, sender=member.enrolment).delete()
    member.team = into
    member.save(update_fields=["team"])
