import signal
import time

import pytest

from common.queue import QUEUES, SCORING
from referee.processes import worker


@pytest.fixture
def alarms(monkeypatch):
    asked = []
    monkeypatch.setattr(signal, "alarm", asked.append)
    monkeypatch.setattr(worker, "close_old_connections", lambda: None)
    return asked


def test_a_job_runs_under_its_queues_time_limit(alarms):
    minder = worker.Minder(SCORING)
    minder.start_job()
    minder.end_job()
    assert alarms == [600, 0]


def test_a_stop_waits_for_the_job_in_hand(alarms, monkeypatch):
    exits = []
    monkeypatch.setattr(worker.os, "_exit", exits.append)
    minder = worker.Minder(SCORING)
    minder.start_job()
    minder.stop()
    assert exits == []
    minder.end_job()
    assert exits == [0]


def test_a_worker_that_grew_is_renewed_only_once_it_is_idle(alarms):
    minder = worker.Minder(SCORING)
    minder.idle_since = time.monotonic() - 2 * worker.IDLE_SECONDS
    assert not minder.bloated()
    minder.allowed_bytes = 0
    assert minder.bloated()
    minder.start_job()
    assert not minder.bloated()
    minder.end_job()
    assert not minder.bloated()


@pytest.mark.parametrize(
    ("depths", "deaf"), [([0], False), ([None], False), ([1, 0], False), ([1, 1], True)]
)
def test_a_worker_that_leaves_messages_waiting_is_deaf(alarms, monkeypatch, depths, deaf):
    readings = iter(depths)
    monkeypatch.setattr(worker, "depth", lambda queue: next(readings))
    monkeypatch.setattr(worker, "DEAF_SECONDS", 0)
    minder = worker.Minder(SCORING)
    assert minder.deaf() is deaf
    minder.start_job()
    assert not minder.deaf()


@pytest.mark.parametrize("code_workers", [0, 1, 2])
def test_serve_always_has_one_sweeper(settings, code_workers):
    settings.WORKER_PROCESSES = {"scoring": 1, "background": 1, "code": code_workers}
    names = worker.jobs(QUEUES, with_sweeper=True)
    assert sum("sweeper" in name for name in names) == 1
    assert sum("celery code" in name for name in names) == code_workers
