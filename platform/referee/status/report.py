import shutil
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version

from django.conf import settings
from django.core.files.storage import FileSystemStorage, storages
from django.db import connection
from django.db.models import Count, Min, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services.administration import require_admin
from common import files, queue
from common.refusals import say
from competitions.models import PENDING, Job, Status, Submission
from referee.models import Heartbeat
from runs.selectors import environment

LOW_DISK_BYTES = 2**30


@dataclass(frozen=True)
class Queue:
    name: str
    waiting: int
    running: int
    oldest_wait_seconds: int
    workers: int


@dataclass(frozen=True)
class Process:
    role: str
    host: str
    pid: int
    seen_at: datetime


@dataclass(frozen=True)
class Service:
    name: str
    label: str
    works: bool | None  # None: switched off
    detail: str


@dataclass(frozen=True)
class Report:
    version: str
    queues: list[Queue]
    processes: list[Process]
    services: list[Service]


def report(admin: User) -> Report:
    require_admin(admin)
    processes = [Process(one.role, one.host, one.pid, one.seen_at) for one in Heartbeat.alive()]
    roles = [process.role for process in processes]
    return Report(
        version("referee-server"),
        [_queue(name, roles.count(name)) for name in queue.QUEUES],
        processes,
        [_database(), _broker(), _store(), _sweeper(roles), _sandbox(), _mail()],
    )


def _queue(name: str, workers: int) -> Queue:
    now, waits = timezone.now(), Q(status=Status.QUEUED)
    counts = [
        rows.filter(status__in=PENDING, queue=name).aggregate(
            waiting=Count("pk", filter=waits),
            running=Count("pk", filter=~waits),
            since=Min(since, filter=waits),
        )
        for rows, since in ((Submission.objects, "received_at"), (Job.objects, "created_at"))
    ]
    waited = now - min(one["since"] or now for one in counts)
    waiting, running = (sum(one[state] for one in counts) for state in ("waiting", "running"))
    return Queue(name, waiting, running, int(waited.total_seconds()), workers)


def _database() -> Service:
    return Service("database", _("Database"), True, connection.display_name)


def _broker() -> Service:
    answers = queue.depth(queue.SCORING) is not None
    if not answers:
        detail = _("It does not answer. Uploads are accepted, and wait until it is back.")
    else:
        detail = "Redis" if hasattr(settings, "CELERY_BROKER_URL") else _("Embedded")
    return Service("broker", _("Broker"), answers, detail)


def _store() -> Service:
    label = _("File store")
    try:
        files.discard(files.store("status", b"Can the store be written to?").key)
    except files.StoreDown:
        return Service("store", label, False, _("It is full or out of reach, so uploads fail."))
    if not isinstance(storages["default"], FileSystemStorage):
        return Service("store", label, True, "S3")
    free = shutil.disk_usage(settings.MEDIA_ROOT).free
    detail = _("%(size).1f GB free") % {"size": free / 2**30}
    return Service("store", label, free > LOW_DISK_BYTES, detail)


def _sweeper(roles: list[str]) -> Service:
    running = Heartbeat.SWEEPER in roles
    detail = "" if running else _("None is running, so interrupted work is not taken up again.")
    return Service("sweeper", _("Sweeper"), running, detail)


def _sandbox() -> Service:
    found = environment.current()
    if found.problem:
        detail = say(found.problem)
    elif found.languages:
        detail = ", ".join(f"{name.title()} {one.version}" for name, one in found.languages.items())
    else:
        detail = _("No worker for code has reported yet.")
    return Service("sandbox", _("Sandbox"), bool(found.languages) or None, detail)


def _mail() -> Service:
    if settings.MAIL_ENABLED:
        return Service("mail", _("Mail"), True, settings.DEFAULT_FROM_EMAIL)
    return Service("mail", _("Mail"), None, _("Set REFEREE_MAIL_URL to send mail."))
