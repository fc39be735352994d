from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from common.queue import CODE
from competitions.access import CompetitionAccess
from competitions.models import Attachment, Kind, Status, Submission
from competitions.services.jobs import request_job
from competitions.services.locking import changing
from runs.models import Reproduction
from runs.selectors import environment


def start_reproduction(access: CompetitionAccess, attachment: Attachment) -> Reproduction:
    access.require_staff()
    environment.require()
    if attachment.kind != Attachment.Kind.CODE or access.competition.kind != Kind.FILE:
        raise PermissionDenied(_("Only code that is attached to a file of predictions can be run."))
    with changing(access) as access:
        earlier = Reproduction.objects.filter(attachment=attachment)
        if running := earlier.filter(status=Reproduction.State.PENDING).first():
            return running
        submission = _claimed_by(attachment)
        earlier.delete()
        errand = Reproduction.objects.create(
            attachment=attachment, submission=submission, author=access.enrolment
        )
        request_job(access.competition, "reproduce", queue=CODE, pk=errand.pk)
    return errand


def _claimed_by(attachment: Attachment) -> Submission:
    """The submission that the team named, or else the one that counts for it."""
    if attachment.submission and attachment.submission.status == Status.SCORED:
        return attachment.submission
    if standing := attachment.team.standings.order_by("late").first():
        return standing.final or standing.best
    raise PermissionDenied(_("This team has no scored submission to compare its code with."))
