"""An acknowledged upload reaches a result by itself, and our faults cost a student nothing."""

from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.utils import timezone

from common import files
from common.queue import SCORING
from competitions.models import Submission
from competitions.selectors.situation import situation_of
from competitions.services.retries import retry
from competitions.sweeps import wake_idle_workers
from competitions.work import leases, runner, scoring
from tests.support.contest import predictions


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as clock:
        yield clock


def left(contest, user):
    return situation_of(contest.access(user)).attempts.left


def sweep(jobs, clock, seconds=3):
    clock.shift(seconds)
    wake_idle_workers()
    jobs.run()


def test_a_lost_message_is_sent_again(contest, student, jobs, clock):
    jobs.hold()
    sent = contest.score(student, 1)
    jobs.lose()
    sweep(jobs, clock)
    sent.refresh_from_db()
    assert (sent.status, sent.public_score) == ("scored", 1)


def test_a_message_delivered_twice_scores_once(contest, student, jobs):
    jobs.hold()
    sent = contest.score(student, 1)
    jobs.waiting *= 2
    jobs.run()
    sent.refresh_from_db()
    assert (sent.status, sent.tries, left(contest, student)) == ("scored", 1, 4)


def test_the_work_of_a_dead_worker_is_taken_over(contest, student, jobs, clock):
    jobs.hold()
    sent = contest.score(student, 1)
    leases.claim(leases.ready(Submission, SCORING))
    zombie = Submission.objects.get(pk=sent.pk)
    sweep(jobs, clock)
    assert Submission.objects.get(pk=sent.pk).status == "running"
    sweep(jobs, clock, leases.LEASE.seconds)
    scoring.fail(zombie, "a worker that wakes up late")
    assert Submission.objects.get(pk=sent.pk).status == "scored"


def test_our_fault_is_free_and_keeps_the_time(contest, student, jobs, clock, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(scoring, "assess", lambda *arguments: 1 / 0)
        sent = contest.score(student, 1)
        for _ in range(runner.TRIES):
            sweep(jobs, clock)
    sent.refresh_from_db()
    assert (sent.status, left(contest, student)) == ("failed", 5)
    clock.shift(timedelta(days=8))
    retry(contest.access(student), sent)
    assert sent.status == "scored"
    assert not contest.competition.standings.get(team=sent.team).late


def test_an_outage_of_the_store_is_waited_out(contest, student, jobs, clock, monkeypatch):
    def down(key):
        raise files.StoreDown

    with monkeypatch.context() as broken:
        broken.setattr(files, "read", down)
        sent = contest.score(student, 1)
        for _ in range(2 * runner.TRIES):
            sweep(jobs, clock)
    sweep(jobs, clock)
    assert Submission.objects.get(pk=sent.pk).status == "scored"


def test_sending_again_makes_no_second_submission(contest, student):
    contest.change(daily_limit=1)
    first = contest.score(student, 1, request_key="once")
    assert contest.score(student, 1, request_key="once") == first
    with pytest.raises(ValidationError, match="another file"):
        contest.send(student, predictions(2), request_key="once")


def test_staff_who_have_an_upload_scored_again_are_on_record(contest, course, student, ta, jobs):
    jobs.hold()
    sent = contest.score(student, 1)
    leases.claim(leases.ready(Submission, SCORING))
    scoring.fail(Submission.objects.get(pk=sent.pk), "ours")
    retry(contest.access(ta), sent)
    event = course.events.first()
    assert (event.actor, event.action["values"].get("id")) == (ta, sent.pk)
