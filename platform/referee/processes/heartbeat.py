"""Telling the database that this process is alive."""

import logging
import os
import socket
import threading
import time

from django.db import Error, connection
from django.utils import timezone

from referee.models import BEAT, Heartbeat

log = logging.getLogger(__name__)


def beat(role: str, sandbox_problem: str | None = None) -> None:
    row = Heartbeat(
        host=socket.gethostname(),
        pid=os.getpid(),
        role=role,
        seen_at=timezone.now(),
        sandbox_problem=sandbox_problem,
    )
    try:
        Heartbeat.objects.bulk_create(
            [row],
            update_conflicts=True,
            unique_fields=["host", "pid"],
            update_fields=["role", "seen_at", "sandbox_problem"],
        )
    except Error as error:
        log.warning("The database does not answer (%s).", error)


def keep_beating(role: str, sandbox_problem: str | None = None) -> None:
    """From a thread, so that a long job is not taken for a dead worker."""

    def repeat() -> None:
        while True:
            beat(role, sandbox_problem)
            connection.close()
            time.sleep(BEAT.total_seconds())

    threading.Thread(target=repeat, daemon=True).start()
