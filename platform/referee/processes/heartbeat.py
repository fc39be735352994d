"""Telling the database that this process is alive."""

import logging
import os
import socket

import psutil
from django.db import Error
from django.utils import timezone

from referee.models import Heartbeat

log = logging.getLogger(__name__)


def beat(role: str) -> None:
    row = Heartbeat(host=socket.gethostname(), pid=os.getpid(), role=role, seen_at=timezone.now())
    try:
        if not Heartbeat.objects.filter(host=row.host, pid=row.pid, role=role).update(
            seen_at=row.seen_at
        ):
            _forget_the_dead(row.host)
            row.save()
    except Error as error:
        log.warning("The database does not answer (%s).", error)


def _forget_the_dead(host: str) -> None:
    """Else a worker that was restarted would be listed twice, until its old row fell silent."""
    here = Heartbeat.objects.filter(host=host)
    here.filter(pid__in=[row.pid for row in here if not psutil.pid_exists(row.pid)]).delete()
