"""The sweeper: it finds lost and overdue work in the database, with no help from the broker."""

import time

from django.db import close_old_connections

from common.sweeps import INTERVAL_SECONDS, run_sweeps
from referee.models import BEAT, Heartbeat
from referee.processes import heartbeat


def run() -> None:
    next_beat = 0.0
    while True:
        close_old_connections()
        run_sweeps()
        # Between sweeps, so that a sweeper that hangs falls silent.
        if time.monotonic() >= next_beat:
            heartbeat.beat(Heartbeat.SWEEPER)
            next_beat = time.monotonic() + BEAT.total_seconds()
        time.sleep(INTERVAL_SECONDS)
