"""What staff can take off the boards, and put back."""

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import Rescored, Status, Submission, Team
from competitions.services import standings
from competitions.services.locking import changing
from competitions.work.judging import assess_in_turn, climbs
from courses import audit
from scoring.messages import Message


def checked_reason(reason: str) -> str:
    if not 0 < len(reason.strip()) <= 500:
        raise ValidationError({"reason": _("Give a reason, in up to 500 characters.")})
    return reason.strip()


def set_valid(
    access: CompetitionAccess, submission: Submission, valid: bool, reason: str = ""
) -> None:
    """The team is shown the reason. An invalid submission has still used its attempt."""
    access.require_staff()
    if submission.team is None:
        raise ValidationError(_("Only a team's submission can be invalidated."))
    reason = reason.strip()[:500] if valid else checked_reason(reason)
    before, submission.invalid_reason = submission.invalid_reason, "" if valid else reason
    if before == submission.invalid_reason:
        return
    steps = _ladder_without(access, submission)
    with changing(access) as access:
        submission.save(update_fields=["invalid_reason"])
        submission.refresh_from_db(fields=["team"])
        if steps:
            Submission.objects.bulk_update(steps, ["shown_score", "withheld"])
        # Under a rescore in progress, this team's Ladder has to be climbed again.
        Rescored.objects.filter(submission__team=submission.team, solution__ladder=True).delete()
        standings.refresh_teams(access.competition, [submission.team.pk])
        values: dict[str, str | int] = {"id": submission.pk, "team": submission.team.name}
        action = Message("Invalidated submission %(id)s of %(team)s.", values)
        if valid:
            action = Message("Restored submission %(id)s of %(team)s.", values)
        audit.record(access, action, reason=reason)


def _ladder_without(access: CompetitionAccess, changed: Submission) -> list[Submission]:
    """Later uploads show an earlier step's score, so the team's Ladder is climbed again."""
    solution = access.competition.solution
    if not climbs(changed, solution):
        return []
    scored = Submission.objects.filter(team=changed.team, status=Status.SCORED, practice=False)
    team = [changed if one == changed else one for one in scored.order_by("id")]
    for one, outcome in assess_in_turn(team, solution):
        one.shown_score, one.withheld = outcome.shown_score, outcome.withheld
    return team


def set_disqualified(
    access: CompetitionAccess, team_id: int, disqualified: bool, reason: str = ""
) -> Team:
    """A disqualified team leaves the boards and cannot upload. Its work is kept."""
    access.require_staff()
    reason = checked_reason(reason) if disqualified else reason.strip()[:500]
    with changing(access) as access:
        team = get_object_or_404(access.competition.teams, pk=team_id)
        if team.disqualified != disqualified:
            team.disqualified = disqualified
            team.save(update_fields=["disqualified"])
            standings.refresh_teams(access.competition, [team.pk])
            action = Message("Reinstated %(team)s.", {"team": team.name})
            if disqualified:
                action = Message("Disqualified %(team)s.", {"team": team.name})
            audit.record(access, action, reason=reason)
    return team
