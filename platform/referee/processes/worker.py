"""Celery workers. Each is one process that runs one job at a time, from one queue."""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterable
from functools import partial
from typing import Any

import psutil
from celery import signals
from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import autodiscover_modules

from common.queue import BACKGROUND, CODE, SCORING
from referee.celery import app
from referee.processes import heartbeat
from referee.processes.supervisor import Job

JOB_SECONDS = {SCORING: 10 * 60, BACKGROUND: 3600, CODE: 2 * 3600}
IDLE_SECONDS = 15
GROWTH_BYTES = 80 * 2**20


class Watchdog:
    """Ends a worker whose job hangs, or that sits idle on the memory that a large job took."""

    def __init__(self, job_seconds: int) -> None:
        self.job_seconds = job_seconds
        self.idle_since: float | None = None
        self.allowed = psutil.Process().memory_info().rss + GROWTH_BYTES
        signals.task_prerun.connect(self.start_job, weak=False)
        signals.task_postrun.connect(self.end_job, weak=False)

    def start_job(self, **details: Any) -> None:
        self.idle_since = None
        signal.alarm(self.job_seconds)  # with no handler, it ends even a loop in compiled code

    def end_job(self, **details: Any) -> None:
        signal.alarm(0)
        self.idle_since = time.monotonic()

    def watch(self) -> None:
        while not self.due():
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)  # Celery first finishes a job that has just begun

    def due(self) -> bool:
        since = self.idle_since
        if since is None or time.monotonic() - since < IDLE_SECONDS:
            return False
        return psutil.Process().memory_info().rss > self.allowed


def _refresh_connection(**details: Any) -> None:
    close_old_connections()


def _keep_our_logging(**details: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


def run(queue: str) -> None:
    signals.setup_logging.connect(_keep_our_logging)
    signals.task_prerun.connect(_refresh_connection)
    heartbeat.keep_beating(queue)
    threading.Thread(target=Watchdog(JOB_SECONDS[queue]).watch, daemon=True).start()
    app.Worker(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def jobs(queues: Iterable[str]) -> dict[str, Job]:
    autodiscover_modules("tasks")
    return {
        f"{queue} worker {number + 1}": partial(run, queue)
        for queue in queues
        for number in range(settings.WORKER_PROCESSES[queue])
    }
