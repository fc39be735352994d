from datetime import timedelta

import pytest
from django.utils import timezone

from common import files, queue
from referee.models import Heartbeat
from referee.processes import heartbeat
from runs.work.surveying import take_survey

PAGE = "/administration/status/"


@pytest.fixture
def read(api, admin):
    def read(part):
        return {one["name"]: one for one in api(admin).get("/status").json()[part]}

    return read


def test_it_shows_what_waits_and_for_how_long(contest, student, jobs, read, time_machine):
    jobs.hold()
    for _ in range(2):
        sent = contest.score(student)
    time_machine.move_to(sent.received_at + timedelta(seconds=90), tick=False)
    heartbeat.beat(queue.SCORING)
    scoring = read("queues")["scoring"]
    assert (scoring["waiting"], scoring["running"], scoring["workers"]) == (2, 0, 1)
    assert scoring["oldest_wait_seconds"] >= 90
    jobs.run()
    assert read("queues")["scoring"] == scoring | {"waiting": 0, "oldest_wait_seconds": 0}


def test_a_process_that_fell_silent_is_missed(read, browse, admin):
    for role in (*queue.QUEUES, Heartbeat.SWEEPER):
        heartbeat.beat(role)
    assert read("services")["sweeper"]["works"]
    assert "No worker<" not in browse(admin).get(PAGE).text
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert read("services")["sweeper"]["works"] is False
    assert browse(admin).get(PAGE).text.count("No worker<") == 3


def test_a_broken_broker_and_store_are_named(read, monkeypatch):
    def fail(*arguments):
        raise OSError("Connection refused")

    monkeypatch.setattr(queue, "_count", fail)
    monkeypatch.setattr(queue, "_resting_until", 0.0)
    monkeypatch.setattr(files.default_storage, "save", fail)
    services = read("services")
    assert [services[name]["works"] for name in ("database", "broker", "store")] == [
        True,
        False,
        False,
    ]


def test_the_sandbox_says_what_it_runs_or_how_to_turn_it_on(read, settings):
    settings.SANDBOX_RSCRIPT = "no-such-rscript"
    take_survey()
    assert read("services")["sandbox"]["detail"].startswith("Python 3.")
    settings.SANDBOX_BWRAP = "no-such-bwrap"
    take_survey()
    assert "apt install bubblewrap" in read("services")["sandbox"]["detail"]


def test_it_is_for_administrators(instructor, ta, student, api, browse, client):
    for user in (instructor, ta, student):
        assert {api(user).get("/status").status_code, browse(user).get(PAGE).status_code} <= {
            403,
            404,
        }
    assert [client.get(path).status_code for path in ("/api/v1/status", PAGE)] == [401, 302]
