"""The one Celery task. It carries no work, so a message lost or delivered twice does no harm."""

from celery import shared_task

from common.queue import enqueue
from competitions.work.runner import drain


@shared_task
def work(queue: str) -> None:
    if drain(queue):
        wake(queue)


def wake(queue: str) -> None:
    enqueue(work, queue, queue=queue)
