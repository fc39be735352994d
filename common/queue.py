"""Handing work to the Celery workers.

A message is only a hint to start soon. The database row is the truth, and a sweep sends again
whatever was lost, so a broker that is down never fails a request.
"""

import logging
import time
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction

# Each queue has its own worker, so a long job on one never delays another.
SCORING = "scoring"
BACKGROUND = "background"
CODE = "code"
QUEUES = (SCORING, BACKGROUND, CODE)

REST_SECONDS = 3.0

log = logging.getLogger(__name__)
_resting_until = 0.0


def enqueue(task: Any, *args: object, queue: str) -> None:
    """Send `task(*args)` once the current transaction commits. Arguments travel as JSON."""
    transaction.on_commit(partial(send, task, args, queue))


def send(task: Any, args: tuple[object, ...], queue: str) -> None:
    if time.monotonic() < _resting_until:
        return
    try:
        task.apply_async(args, queue=queue, retry=False)
    except Exception as error:
        _rest(error)


def depth(queue: str) -> int | None:
    """How many messages no worker has taken yet, or None if the broker does not answer."""
    if time.monotonic() < _resting_until:
        return None
    try:
        return _count(queue)
    except Exception as error:
        _rest(error)
        return None


def _count(queue: str) -> int:
    with current_app.pool.acquire(block=True) as connection:
        return int(connection.default_channel.queue_declare(queue).message_count)


def _rest(error: Exception) -> None:
    """Leave a failing broker alone for a while, so that few requests wait for its timeout."""
    global _resting_until
    _resting_until = time.monotonic() + REST_SECONDS
    log.warning("The broker does not answer (%s). Work waits in the database.", error)
