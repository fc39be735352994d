from common import queue
from common.sweeps import sweep
from competitions.models import Job, Submission
from competitions.tasks import wake
from competitions.work.leases import ready


@sweep
def wake_idle_workers() -> None:
    """Work with no message on its way had its message lost, or its worker killed."""
    for name in queue.QUEUES:
        waiting = ready(Submission, name).exists() or ready(Job, name).exists()
        if waiting and queue.depth(name) == 0:
            wake(name)
