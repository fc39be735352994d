"""Scoring an upload again after a fault of ours. It keeps the time at which it arrived."""

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import Competition, Status, Submission
from competitions.services.locking import changing
from competitions.tasks import wake
from competitions.work.judging import Outcome
from competitions.work.scoring import queue_for
from courses import audit
from scoring.messages import Message


def requeue(competition: Competition, submission: Submission) -> None:
    """Call this while holding the lock."""
    queue = queue_for(competition, submission.is_code)
    submission.rescored.all().delete()
    Submission.objects.filter(pk=submission.pk).update(
        **vars(Outcome(Status.QUEUED)),
        queue=queue,
        ready_at=timezone.now(),
        claim=None,
        tries=0,
        outages=0,
        fault="",
    )
    wake(queue)


def retry(access: CompetitionAccess, submission: Submission) -> None:
    with changing(access) as access:
        submission.refresh_from_db()
        if submission.status != Status.FAILED:
            raise PermissionDenied(_("Only an upload that failed can be scored again."))
        requeue(access.competition, submission)
        if access.is_staff:
            action = Message("Had submission %(id)s scored again.", {"id": submission.pk})
            audit.record(access, action)
    submission.refresh_from_db()
