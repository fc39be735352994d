"""Opening, deadlines, late work, extensions and the reveal."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.core.exceptions import PermissionDenied

from competitions.selectors.boards import board_for
from competitions.selectors.situation import deadlines_of, situation_of
from competitions.selectors.submissions import entry
from competitions.services import extensions
from competitions.services.selection import select

DEADLINE = datetime(2030, 1, 10, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(DEADLINE - HOUR, tick=False) as clock:
        yield clock


@pytest.fixture
def contest(make_contest):
    return make_contest(closes_at=DEADLINE)


def extend(contest, user, hours):
    seat, until = contest.access(user).enrolment.pk, DEADLINE + hours * HOUR
    return extensions.grant(contest.access(), enrolment_id=seat, closes_at=until, reason="Ill")


def test_the_task_waits_for_the_opening(contest, student, browse):
    contest.change(opens_at=DEADLINE - HOUR / 2, description="The riddle")
    client, file = browse(student), contest.competition.files.first()
    assert "The riddle" not in client.get("/c/houses/").text
    assert "train.csv" not in client.get("/c/houses/data/").text
    assert client.get(f"/c/houses/data/{file.pk}").status_code == 404
    with pytest.raises(PermissionDenied, match="opens on"):
        contest.score(student)


def test_each_window_includes_its_first_and_last_instant(contest, student, clock):
    contest.change(opens_at=DEADLINE - HOUR / 2, late_hours=1, reveal_held=True)
    for moment, phases in [
        (DEADLINE - HOUR / 2, ["upcoming", "open", "open"]),
        (DEADLINE, ["open", "open", "late"]),
        (DEADLINE + HOUR, ["late", "late", "closed"]),
    ]:
        for seconds, phase in zip((-1, 0, 1), phases, strict=True):
            clock.move_to(moment + timedelta(seconds=seconds))
            assert situation_of(contest.access(student)).phase == phase


def test_a_selection_can_change_until_the_very_deadline(contest, student, clock):
    sent = contest.score(student)
    clock.move_to(DEADLINE)
    select(contest.access(student), sent, True)
    clock.shift(1)
    with pytest.raises(PermissionDenied, match="locked"):
        select(contest.access(student), sent, False)


def test_an_upload_received_on_time_counts_whenever_it_is_scored(contest, student, jobs, clock):
    jobs.hold()
    clock.move_to(DEADLINE)
    contest.score(student, 1, 2)
    clock.shift(HOUR)
    jobs.run()
    assert [row.score for row in board_for(contest.access(student), "private").ranked] == [2]


@pytest.mark.parametrize(
    ("settings", "extension", "hours"),
    [
        ({}, 0, 0),
        ({"late_hours": 3}, 0, 3),
        ({}, 5, 5),
        ({"late_hours": 3}, 5, 8),
        ({"reveal_at": DEADLINE + 9 * HOUR}, 5, 9),
        ({"reveal_at": DEADLINE - 9 * HOUR}, 0, 0),
    ],
)
def test_the_reveal_waits_for_everything(
    contest, student, classmate, clock, settings, extension, hours
):
    contest.change(**settings)
    if extension:
        extend(contest, classmate, extension)
    sent = contest.score(student, 1, 2)
    clock.move_to(DEADLINE + hours * HOUR)
    assert entry(contest.access(student), sent).private_score is None
    with pytest.raises(PermissionDenied):
        board_for(contest.access(student), "private")
    clock.shift(1)
    assert entry(contest.access(student), sent).private_score == 2


def test_the_instructor_can_hold_the_reveal(contest, student, clock):
    contest.change(reveal_held=True)
    clock.shift(100 * HOUR)
    assert not contest.access(student).revealed
    contest.change(reveal_held=False)
    assert contest.access(student).revealed


def test_an_extension_is_one_students_alone(contest, student, classmate, clock):
    extend(contest, student, 2)
    clock.move_to(DEADLINE + HOUR)
    assert not entry(contest.access(student), contest.score(student)).late
    with pytest.raises(PermissionDenied, match="closed"):
        contest.score(classmate)
    competition = contest.competition
    assert deadlines_of(student, [competition]) == {competition.pk: DEADLINE + 2 * HOUR}
    assert deadlines_of(classmate, [competition]) == {competition.pk: DEADLINE}


def test_a_students_extension_clears_lateness_after_the_fact(contest, student, clock):
    contest.change(late_hours=5)
    clock.move_to(DEADLINE + HOUR)
    contest.score(student, 1)
    extend(contest, student, 2)
    assert [row.score for row in board_for(contest.access(), "public").ranked] == [1]


def test_late_work_takes_no_rank_and_has_its_own_selection(contest, student, clock):
    contest.change(late_hours=5, final_selections=1)
    on_time = contest.score(student, 3, 3)
    select(contest.access(student), on_time, True)
    clock.move_to(DEADLINE + HOUR)
    late = contest.score(student, 2, 2)
    contest.score(student, 1, 1)
    select(contest.access(student), late, True)
    board = board_for(contest.access(), "private")
    assert ([row.score for row in board.ranked], [row.score for row in board.late]) == ([3], [2])
    with pytest.raises(PermissionDenied, match="locked"):
        select(contest.access(student), on_time, False)


def test_moving_the_deadline_clears_lateness_and_never_adds_it(contest, student, clock):
    contest.change(late_hours=5)
    clock.move_to(DEADLINE + HOUR)
    contest.score(student, 1)
    assert board_for(contest.access(), "public").ranked == []
    contest.change(closes_at=DEADLINE + 3 * HOUR)
    assert [row.score for row in board_for(contest.access(), "public").ranked] == [1]
    contest.score(student, 0.5)
    contest.change(closes_at=DEADLINE)
    assert [row.score for row in board_for(contest.access(), "public").ranked] == [0.5]


def test_after_the_reveal_an_upload_is_practice(contest, student, clock):
    contest.score(student, 3, 3)
    clock.shift(2 * HOUR)
    practice = contest.score(student, 1, 1)
    shown = entry(contest.access(student), practice)
    assert (shown.practice, shown.final, shown.private_score) == (True, False, None)
    for name in ("public", "private"):
        assert [row.score for row in board_for(contest.access(), name).ranked] == [3]
    contest.change(practice_private=True)
    assert entry(contest.access(student), practice).private_score == 1


def test_reopening_says_that_private_scores_were_seen(contest, student, instructor, clock, browse):
    contest.score(student)
    clock.shift(2 * HOUR)
    assert "have seen the private scores" in browse(instructor).get("/c/houses/extensions/").text
    extend(contest, student, 5)
    assert not contest.access(student).revealed
    assert "after private scores had been seen" in browse(student).get("/c/houses/").text


def test_a_ta_extends_a_deadline_but_cannot_take_the_reveal_back(contest, student, ta, clock):
    terms = {"enrolment_id": contest.access(student).enrolment.pk, "reason": "Ill"}
    extensions.grant(contest.access(ta), closes_at=DEADLINE + HOUR, **terms)
    clock.shift(3 * HOUR)
    with pytest.raises(PermissionDenied):
        extensions.grant(contest.access(ta), closes_at=DEADLINE + 9 * HOUR, **terms)
    assert contest.access(student).revealed


def test_the_solution_is_for_students_only_if_published_and_revealed(
    contest, student, clock, browse
):
    client = browse(student)
    contest.change(solution_published=True)
    assert client.get("/c/houses/solution").status_code == 403
    clock.shift(2 * HOUR)
    assert client.get("/c/houses/solution").status_code == 200
    contest.change(solution_published=False)
    assert client.get("/c/houses/solution").status_code == 403
