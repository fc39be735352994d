"""A worker's loop: claim a row, do it, and deal with whatever goes wrong."""

import logging
import time
import traceback
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from common.files import StoreDown
from common.queue import CODE, SCORING
from competitions.models import Job, Status, Submission
from competitions.work import leases, scoring
from competitions.work.leases import Work

TRIES = 5
PAUSE_SECONDS = 2
# A store that is down is waited for about an hour, a file that is not there for two minutes.
OUTAGES = 1800
ABSENCES = 60
DRAIN_SECONDS = 2.0

Handler = TypeVar("Handler", bound=Callable[..., bool | None])
log = logging.getLogger(__name__)
_handlers: dict[str, Callable[..., bool | None]] = {}


def job(kind: str) -> Callable[[Handler], Handler]:
    """Register `handler(competition, **arguments)` from an app's jobs.py.

    It may run twice. If it returns True it has more to do, and goes to the back of the line.
    """

    def register(handler: Handler) -> Handler:
        _handlers[kind] = handler
        return handler

    return register


@cache
def _find_handlers() -> None:
    autodiscover_modules("jobs")


def drain(queue: str) -> bool:
    """Work through the queue for a moment. True if more may be waiting."""
    stop = time.monotonic() + DRAIN_SECONDS
    while _next_submission(queue) | (queue != SCORING and _next_job(queue)):
        if time.monotonic() > stop:
            return True
    return False


def _waiting_submissions(queue: str) -> QuerySet[Submission]:
    waiting = leases.ready(Submission, queue)
    if queue != CODE:
        return waiting
    running = Submission.objects.filter(
        status=Status.RUNNING, queue=queue, ready_at__gt=timezone.now(), team__isnull=False
    )
    return waiting.exclude(team__in=running.values("team"))


def _next_submission(queue: str) -> bool:
    if not (claimed := leases.claim(_waiting_submissions(queue))):
        return False
    rows = Submission.objects.select_related("competition__current_solution")
    for submission in rows.filter(pk=claimed.pk, claim=claimed.claim):
        _attempt(submission, scoring.score, scoring.fail)
        if queue == CODE and submission.team_id:
            # Teams take turns: this one's other uploads go to the back of the line.
            others = leases.ready(Submission, queue).filter(team=submission.team_id)
            others.update(ready_at=timezone.now())
    return True


def _next_job(queue: str) -> bool:
    if not (claimed := leases.claim(leases.ready(Job, queue))):
        return False
    rows = Job.objects.select_related("competition__current_solution", "competition__course")
    for row in rows.filter(pk=claimed.pk, claim=claimed.claim):
        _attempt(row, _do_job, _fail_job)
    return True


def _do_job(row: Job) -> None:
    _find_handlers()
    if _handlers[row.kind](row.competition, **row.arguments):
        leases.release(row, tries=0)
    else:
        leases.held(row).delete()


def _fail_job(row: Job, fault: str) -> None:
    leases.held(row).update(status=Status.FAILED, claim=None, fault=fault)


def _attempt(row: Work, do: Callable[[Work], None], fail: Callable[[Work, str], None]) -> None:
    if row.tries > TRIES:
        fail(row, row.fault or f"Its worker stopped each of the {TRIES} times that it was tried.")
        return
    try:
        with leases.renewed(row):
            do(row)
    except (StoreDown, FileNotFoundError) as error:
        if row.outages >= (OUTAGES if isinstance(error, StoreDown) else ABSENCES):
            fail(row, traceback.format_exc())
        else:
            leases.release(row, PAUSE_SECONDS, tries=row.tries - 1, outages=row.outages + 1)
    except (OperationalError, InterfaceError):
        raise  # the database is away, so the lease will lapse
    except Exception as error:
        # The text of an exception may quote labels, so it goes to the row and not to the log.
        log.error("%s raised %s on try %d.", row, type(error).__name__, row.tries)
        if row.tries >= TRIES:
            fail(row, traceback.format_exc())
        else:
            leases.release(row, PAUSE_SECONDS, fault=traceback.format_exc())
