"""Asking the workers for statistics. Nothing is computed while a page waits."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.utils import timezone

from competitions.models import PENDING, Competition, Job
from competitions.services.jobs import request_job

T = TypeVar("T")
REST_AFTER_FAILURE = timedelta(minutes=10)


def under_way(kind: str, arguments: dict[str, object]) -> QuerySet[Job]:
    """Jobs that make asking again pointless: pending ones, and those that have just failed."""
    recent = Q(ready_at__gt=timezone.now() - REST_AFTER_FAILURE)
    return Job.objects.filter(Q(status__in=PENDING) | recent, kind=kind, arguments=arguments)


def stored_or_requested(
    read: Callable[[], T | None], competition: Competition, kind: str, arguments: dict[str, object]
) -> T | None:
    """What `read` finds. If that is nothing, a worker is asked for it."""
    if (found := read()) is not None:
        return found
    if not under_way(kind, arguments).filter(competition=competition).exists():
        request_job(competition, kind, **arguments)  # type: ignore[arg-type]
    return read()
