import pytest
from celery import shared_task
from django.db import transaction

from common import sweeps
from common.queue import SCORING, enqueue

seen = []


@shared_task
def note(value):
    seen.append(value)


@pytest.fixture(params=["db", "transactional_db"])
def either_db(request):
    request.getfixturevalue(request.param)
    seen.clear()


@pytest.mark.django_db
def test_a_job_is_sent_on_commit(either_db):
    with transaction.atomic():
        enqueue(note, 1, queue=SCORING)
        assert seen == []
    assert seen == [1]


@pytest.mark.django_db
def test_a_job_is_dropped_on_rollback(jobs):
    with transaction.atomic():
        enqueue(note, 1, queue=SCORING)
        transaction.set_rollback(True)
    assert jobs.sent == []


def test_a_failing_sweep_does_not_stop_the_next(monkeypatch, caplog):
    monkeypatch.setattr(sweeps, "_chores", [])
    monkeypatch.setattr(sweeps, "autodiscover_modules", lambda name: None)
    calls = []
    sweeps.sweep(lambda: 1 / 0)
    sweeps.sweep(lambda: calls.append("ran"))
    sweeps.run_sweeps()
    assert calls == ["ran"]
    assert "ZeroDivisionError" in caplog.text
