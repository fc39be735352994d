from django.db import transaction

from common.sweeps import sweep
from competitions.models import Job, Status
from runs.models import Lab, MetricDraft, Reproduction
from runs.work.errands import finish
from scoring.messages import Message

ERRANDS = {"lab": Lab, "metric": MetricDraft, "reproduce": Reproduction}
OUR_FAULT = Message("Referee could not run this. The fault is ours, so try again.")


@sweep
def end_failed_errands() -> None:
    """A job that has used up its tries must not leave a page waiting for it."""
    for job in Job.objects.filter(status=Status.FAILED, kind__in=ERRANDS):
        model = ERRANDS[job.kind]
        # Students read a lab's log, and our traceback may quote anything.
        log = "" if model is Lab else job.fault
        with transaction.atomic():
            for errand in model._default_manager.filter(pk=job.arguments["pk"]):
                finish(errand, model.State.FAILED, [OUR_FAULT], log=log)
            job.delete()
