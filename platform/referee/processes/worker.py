"""Celery workers. Each is one process that runs one job at a time, from one queue."""

import os
import signal
import socket
import threading
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import psutil
from celery import signals
from celery.worker import WorkController
from django.conf import settings
from django.db import close_old_connections, connection

from common.queue import BACKGROUND, CODE, SCORING, depth
from referee.celery import app
from referee.models import BEAT
from referee.processes import heartbeat, sweeper
from referee.processes.supervisor import Job

JOB_SECONDS = {SCORING: 10 * 60, BACKGROUND: 3600, CODE: 2 * 3600}
IDLE_SECONDS = 15
DEAF_SECONDS = 2
GROWTH_BYTES = 80 * 2**20


class Minder:
    """Watches over this process's jobs, and ends it at the right time. It is then started anew."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.busy = self.stopping = False
        self.idle_since = time.monotonic()
        self.allowed_bytes = psutil.Process().memory_info().rss + GROWTH_BYTES

    def start_job(self, **details: Any) -> None:
        self.busy = True
        signal.alarm(JOB_SECONDS[self.queue])  # with no handler, it ends even compiled code
        close_old_connections()

    def end_job(self, **details: Any) -> None:
        signal.alarm(0)
        self.idle_since, self.busy = time.monotonic(), False
        if self.stopping:
            self.stop()

    def stop(self, *details: object) -> None:
        self.stopping = True
        if not self.busy:
            os._exit(0)  # a message in hand is only a hint, so Celery has nothing to put back

    def bloated(self) -> bool:
        """Python keeps the memory that a large job took."""
        idle = not self.busy and time.monotonic() - self.idle_since > IDLE_SECONDS
        return idle and psutil.Process().memory_info().rss > self.allowed_bytes

    def deaf(self) -> bool:
        """Whether it stays idle while messages wait, as when it has lost track of the broker."""
        idle_since = self.idle_since
        for pause in (0, DEAF_SECONDS):
            time.sleep(pause)
            if self.busy or self.idle_since != idle_since or not depth(self.queue):
                return False
        return True

    def watch(self) -> None:
        while True:
            heartbeat.beat(self.queue)
            connection.close()
            time.sleep(BEAT.total_seconds())
            if self.bloated() or self.deaf():
                os.kill(os.getpid(), signal.SIGTERM)


def run(queue: str, with_sweeper: bool = False) -> None:
    if queue == BACKGROUND:
        os.nice(10)  # pages and scoring come first
    minder = Minder(queue)
    signals.task_prerun.connect(minder.start_job)
    signals.task_postrun.connect(minder.end_job)
    signal.signal(signal.SIGTERM, minder.stop)
    threading.Thread(target=minder.watch, daemon=True).start()
    if with_sweeper:
        threading.Thread(target=sweeper.run, daemon=True).start()
    WorkController(
        app=app,
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def jobs(queues: Sequence[str], with_sweeper: bool = False) -> dict[str, Job]:
    workers = {
        f"celery {queue} worker {number + 1}": partial(run, queue)
        for queue in queues
        for number in range(settings.WORKER_PROCESSES[queue])
    }
    if not with_sweeper:
        return dict(workers)
    # A code worker mostly waits for the sandbox, so it can spare the sweeper a process.
    if host := workers.pop(f"celery {CODE} worker 1", None):
        return {**workers, f"celery {CODE} worker 1, sweeper": partial(host, with_sweeper=True)}
    return {**workers, "sweeper": sweeper.run}
