from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from threading import Barrier

import pytest
import time_machine
from django.core.exceptions import PermissionDenied
from django.db import connection

from common.refusals import OverLimit, TooLarge
from competitions.selectors import situation
from competitions.services import extensions, uploads


def at(text):
    return time_machine.travel(datetime.fromisoformat(text), tick=False)


def attempts(contest, user):
    return situation.situation_of(contest.access(user)).attempts


def test_the_daily_limit_is_five_for_each_team(contest, student, classmate):
    for _ in range(5):
        contest.score(student)
    with pytest.raises(OverLimit, match="today's attempts"):
        contest.score(student)
    assert contest.score(classmate).status == "scored"


def test_a_waiting_upload_holds_its_slot_and_a_rejection_frees_it(make_contest, student, jobs):
    contest = make_contest(daily_limit=1)
    jobs.hold()
    contest.send(student, b"id,y\n1,2\n")
    with pytest.raises(OverLimit):
        contest.score(student)
    jobs.run()
    assert attempts(contest, student).left == 1


def test_rejections_have_their_own_cap(contest, student, monkeypatch):
    monkeypatch.setattr(uploads, "REJECTIONS_AN_HOUR", 2)
    for _ in range(2):
        assert contest.send(student, b"").status == "rejected"
    with pytest.raises(OverLimit, match="rejected within an hour"):
        contest.score(student)


def test_the_total_limit_outlasts_the_day(make_contest, student):
    contest = make_contest(total_limit=1, closes_at=datetime.fromisoformat("2030-02-01T00:00Z"))
    with at("2030-01-01T12:00Z"):
        contest.score(student)
    with at("2030-01-03T12:00Z"), pytest.raises(OverLimit, match="all its attempts"):
        contest.score(student)


def test_an_extra_attempt_is_used_once(make_contest, student, ta):
    contest = make_contest(daily_limit=1, closes_at=datetime.fromisoformat("2030-02-01T00:00Z"))
    seat = contest.access(student).enrolment.pk
    extensions.grant(contest.access(ta), enrolment_id=seat, extra_attempts=1, reason="Outage")
    with at("2030-01-01T12:00Z"):
        contest.score(student)
        contest.score(student)
        assert attempts(contest, student).left == 0
    with at("2030-01-02T12:00Z"):
        assert attempts(contest, student).left == 1


def test_an_extra_attempt_is_apart_from_the_total_and_a_rejection_frees_it(make_contest, student):
    contest = make_contest(daily_limit=1, total_limit=3)
    seat = contest.access(student).enrolment.pk
    extensions.grant(contest.access(), enrolment_id=seat, extra_attempts=1, reason="Outage")
    contest.score(student)
    contest.send(student, b"id,y\n1,2\n")
    assert attempts(contest, student).extra == 1
    contest.score(student)
    assert (attempts(contest, student).extra, attempts(contest, student).total) == (0, 2)


def test_practice_has_the_daily_limit_alone_and_uses_up_no_other(make_contest, student):
    contest = make_contest(daily_limit=2, total_limit=1)
    seat, deadline = contest.access(student).enrolment.pk, contest.competition.closes_at
    extensions.grant(contest.access(), enrolment_id=seat, extra_attempts=1, reason="Outage")
    contest.close()
    contest.score(student)
    contest.score(student)
    assert attempts(contest, student).left == 0
    contest.change(closes_at=deadline)
    assert (attempts(contest, student).extra, attempts(contest, student).total) == (1, 1)


def test_a_file_over_the_size_limit_changes_nothing(contest, student, settings):
    settings.MAX_PREDICTION_BYTES = 100
    with pytest.raises(TooLarge):
        contest.score(student)
    assert contest.access(student).team is None


# In Santiago, 23:00 to 24:00 comes twice on 6 April 2030, and 8 September starts at 01:00.
@pytest.mark.parametrize(
    ("first", "last", "next_day"),
    [
        ("2030-04-06T00:00-03:00", "2030-04-06T23:59-04:00", "2030-04-07T00:00-04:00"),
        ("2030-09-07T00:00-04:00", "2030-09-07T23:59-04:00", "2030-09-08T01:00-03:00"),
        ("2030-09-08T01:00-03:00", "2030-09-08T23:59-03:00", "2030-09-09T00:00-03:00"),
    ],
)
def test_the_day_turns_in_the_courses_zone(make_contest, student, first, last, next_day):
    contest = make_contest(daily_limit=1, closes_at=datetime.fromisoformat("2031-01-01T00:00Z"))
    with at(first):
        contest.score(student)
    with at(last):
        assert attempts(contest, student).left == 0
        assert attempts(contest, student).next_at == datetime.fromisoformat(next_day)
    with at(next_day):
        assert contest.score(student).status == "scored"


@pytest.mark.parametrize(
    ("typed", "in_time", "too_late"),
    [
        ("2030-04-06T23:59", "2030-04-06T23:59:00-04:00", "2030-04-06T23:59:01-04:00"),
        ("2030-09-08T00:30", "2030-09-08T01:30:00-03:00", "2030-09-08T01:30:01-03:00"),
        ("2030-09-08T23:59", "2030-09-08T23:59:00-03:00", "2030-09-08T23:59:01-03:00"),
    ],
)
def test_a_deadline_typed_near_a_clock_change_never_falls_early(
    contest, instructor, student, browse, typed, in_time, too_late
):
    client = browse(instructor)
    form = client.get("/c/houses/settings/").context["form"]
    sent = {field.name: field.value() for field in form if field.value() is not None}
    client.post("/c/houses/settings/", sent | {"closes_at": typed, "reveal_held": "on"})
    assert contest.competition.closes_at == datetime.fromisoformat(in_time)
    with at(in_time):
        assert contest.score(student).status == "scored"
    with at(too_late), pytest.raises(PermissionDenied, match=r"closed on .*\(Santiago\)"):
        contest.score(student)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("used", [0, 1])
def test_twenty_simultaneous_uploads_for_one_slot_admit_one(make_contest, student, jobs, used):
    contest = make_contest(daily_limit=used + 1)
    jobs.hold()
    for _ in range(used):
        contest.score(student)
    start = Barrier(20)

    def upload(_):
        start.wait()
        try:
            return contest.score(student)
        except OverLimit:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        assert len(list(filter(None, pool.map(upload, range(20))))) == 1
    assert contest.competition.teams.get().submissions.count() == used + 1
