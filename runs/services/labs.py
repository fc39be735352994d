from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from common.queue import CODE
from common.refusals import OverLimit
from competitions.access import CompetitionAccess
from competitions.models import Status, Submission
from competitions.services.jobs import request_job
from competitions.services.locking import changing
from runs.models import Lab
from runs.selectors import environment
from runs.selectors.labs import has_lab, labs_left, method_for

DEFAULT_FITS, FEWEST_FITS, MOST_FITS = 30, 5, 100


def start_lab(access: CompetitionAccess, submission: Submission, fits: int = DEFAULT_FITS) -> Lab:
    """`submission` is one that `access` has opened."""
    environment.require()
    if not (has_lab(access.competition) and submission.is_code):
        raise PermissionDenied(_("The lab is for code that predicts one number for each row."))
    if submission.status != Status.SCORED:
        raise PermissionDenied(_("The lab needs a submission that has been scored."))
    if not FEWEST_FITS <= fits <= MOST_FITS:
        raise ValidationError({"fits": _("Choose between 5 and 100 training sets.")})
    with changing(access) as access:
        waiting = Lab.objects.filter(status=Lab.State.PENDING)
        if running := waiting.filter(submission=submission).first():
            return running
        if not access.is_staff:
            if waiting.filter(submission__team=submission.team_id, charged=True).exists():
                raise OverLimit(_("Your team already has a lab in progress. Wait for it to end."))
            if not labs_left(access):
                raise OverLimit(_("Your team has no labs left today."))
        lab = Lab.objects.create(
            submission=submission,
            method=method_for(access),
            fits=fits,
            charged=not access.is_staff,
            author=access.enrolment,
        )
        request_job(access.competition, "lab", queue=CODE, pk=lab.pk)
    return lab
