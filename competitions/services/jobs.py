from common.queue import BACKGROUND
from competitions.models import Competition, Job, Status
from competitions.tasks import wake


def request_job(
    competition: Competition, kind: str, *, queue: str = BACKGROUND, **arguments: object
) -> None:
    """Have a worker run the handler of `kind`, unless the same job is already waiting."""
    same = competition.jobs.filter(kind=kind, arguments=arguments)
    if same.filter(status=Status.QUEUED, queue=queue).exists():
        return
    same.filter(status=Status.FAILED).delete()
    Job.objects.create(competition=competition, kind=kind, queue=queue, arguments=arguments)
    wake(queue)
