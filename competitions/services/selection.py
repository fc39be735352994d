"""A team's choice of final submissions."""

from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import PENDING, Status, Submission, Team
from competitions.rules import calendar
from competitions.selectors.situation import deadline_of
from competitions.selectors.submissions import Entry
from competitions.services import standings
from competitions.services.locking import changing

# One that still waits can be chosen, so that a slow queue at the deadline costs nothing.
SELECTABLE = (Status.SCORED, *PENDING)


def locks_at(access: CompetitionAccess, deadline: datetime, late: bool) -> datetime:
    return calendar.late_until(access.competition, deadline) if late else deadline


def is_open(access: CompetitionAccess, deadline: datetime, entry: Entry) -> bool:
    """Whether a page should offer to select or unselect this."""
    eligible = entry.status in SELECTABLE and not (entry.practice or entry.invalid_reason)
    return eligible and access.now <= locks_at(access, deadline, entry.late)


def choices_of(team: Team, deadline: datetime) -> dict[int, tuple[Submission, bool]]:
    """By id, each upload that can fill a slot, and whether it is late. Late ones have their own."""
    found = team.submissions.filter(status__in=SELECTABLE, practice=False, invalid_reason="")
    return {
        one.pk: (one, bool(calendar.lateness(one.received_at, one.due_at, deadline)))
        for one in found
    }


def select(access: CompetitionAccess, submission: Submission, selected: bool) -> None:
    access.require_student()
    with changing(access) as access:
        if access.team is None:
            raise PermissionDenied
        deadline = deadline_of(access)
        choices = choices_of(access.team, deadline)
        if submission.pk not in choices:
            raise ValidationError(_("A rejected, invalid or practice upload cannot be a final."))
        late = choices.pop(submission.pk)[1]
        if access.now > locks_at(access, deadline, late):
            raise PermissionDenied(_("The deadline has passed, so the selection is locked."))
        others = sum(one.selected and is_late == late for one, is_late in choices.values())
        if selected and others >= access.competition.final_selections:
            raise ValidationError(
                _("All your final slots are taken (limit: %(limit)d). Unselect one first.")
                % {"limit": access.competition.final_selections}
            )
        submission.selected = selected
        submission.save(update_fields=["selected"])
        standings.refresh_teams(access.competition, [access.team.pk])
