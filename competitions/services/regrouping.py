"""Moving people between teams, without losing work or refreshing a limit. Hold the lock."""

from competitions.hooks import teams_merging
from competitions.models import Competition, Member, Rescored, Submission, Team, TeamInvitation
from competitions.selectors.situation import counted_against


def merge(competition: Competition, absorbed: Team, into: Team) -> None:
    chosen = Submission.objects.filter(team__in=[absorbed, into], selected=True)
    if chosen.count() > competition.final_selections:
        chosen.update(selected=False)
    into.inherited.add(*absorbed.inherited.all())
    for rows in (absorbed.submissions, absorbed.members, absorbed.extensions, absorbed.attachments):
        rows.update(team=into)
    Rescored.objects.filter(submission__team=into, solution__ladder=True).delete()
    TeamInvitation.objects.filter(team=into, invited__in=into.members.values("enrolment")).delete()
    teams_merging.send(Team, absorbed=absorbed, into=into)
    absorbed.delete()


def move(member: Member, into: Team) -> None:
    """The work stays with the old team. The attempts that it used follow the member too."""
    into.inherited.add(*Submission.objects.filter(counted_against(member.team)).only("pk"))
    TeamInvitation.objects.filter(team=member.team, sender=member.enrolment).delete()
    member.team = into
    member.save(update_fields=["team"])
