"""Taking a row to work on. A claim is a conditional update, and lapses unless it is renewed."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple, TypeVar
from uuid import UUID, uuid4

from django.db import Error, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from competitions.models import PENDING, Job, Status, Submission

LEASE = timedelta(seconds=10)
RENEWAL_SECONDS = 3.0

Work = TypeVar("Work", Submission, Job)
log = logging.getLogger(__name__)


def ready(model: type[Work], queue: str) -> QuerySet[Work]:
    """Rows that wait, and rows whose worker has gone quiet."""
    return model.objects.filter(status__in=PENDING, queue=queue, ready_at__lte=timezone.now())


class Claim(NamedTuple):
    pk: int
    claim: UUID


def claim(waiting: QuerySet[Work]) -> Claim | None:
    """Take the first in line that no other worker takes first."""
    while ids := list(waiting.order_by("ready_at", "pk").values_list("pk", flat=True)[:8]):
        for pk in ids:
            now, token = timezone.now(), uuid4()
            free = waiting.model.objects.filter(pk=pk, status__in=PENDING, ready_at__lte=now)
            taken = free.update(
                status=Status.RUNNING, claim=token, ready_at=now + LEASE, tries=F("tries") + 1
            )
            if taken:
                return Claim(pk, token)
    return None


def held(row: Work) -> QuerySet[Work]:
    """The row, if this claim on it still stands. Every write of a worker goes through this."""
    return type(row).objects.filter(pk=row.pk, claim=row.claim, status=Status.RUNNING)


def release(row: Work, seconds: float = 0, **fields: object) -> None:
    """Put the row back in line."""
    ready_at = timezone.now() + timedelta(seconds=seconds)
    held(row).update(status=Status.QUEUED, claim=None, ready_at=ready_at, **fields)


@contextmanager
def renewed(row: Work) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEWAL_SECONDS):
            try:
                held(row).update(ready_at=timezone.now() + LEASE)
            except Error as error:
                log.warning("Could not renew the lease on %s: %s", row, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
