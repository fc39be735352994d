import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from competitions.selectors.boards import board_for
from competitions.selectors.check import rescore_state
from competitions.selectors.submissions import entry
from competitions.services import review
from competitions.services.competitions import update_competition
from competitions.services.preparing import DataChange, MetricChoice
from competitions.work import rescoring
from scoring.messages import Refused
from tests.support.contest import IDS, label, solution, table


def scores(contest, name="public"):
    return [row.score for row in board_for(contest.access(), name).ranked]


def test_the_board_switches_over_at_once(contest, student, classmate, enrol, jobs, monkeypatch):
    contest.score(student, 2)
    contest.score(classmate, 3)
    jobs.hold()
    contest.revise(metric=MetricChoice("mse"))
    with monkeypatch.context() as hurried:
        hurried.setattr(rescoring, "SLICE_SECONDS", 0)
        for _ in range(2):
            assert rescoring.rescore(contest.competition)
    assert rescore_state(contest.access()) == {
        "status": "running",
        "done": 2,
        "total": 3,
        "fault": "",
    }
    assert scores(contest) == [2, 3]
    contest.score(enrol("third@example.org"), 4)
    jobs.waiting.reverse()  # the new upload is scored first, under the old metric
    jobs.run()
    assert scores(contest) == [4, 9, 16]
    assert rescore_state(contest.access())["status"] == "idle"


def test_a_corrected_solution_changes_which_final_counts(contest, student, course):
    contest.score(student, 1, 0)
    right = contest.score(student, 2, 5)
    update_competition(contest.access(), data=DataChange(solution=solution(5)), reason="Typo")
    assert board_for(contest.access(), "private").ranked[0].submission_id == right.pk
    assert course.events.latest("id").reason == "Typo"


def test_a_bad_correction_changes_nothing(contest, student):
    contest.score(student, 1)
    with pytest.raises(Refused):
        contest.revise(solution=b"id,y,Usage\n1,cheap,Public\n")
    assert (contest.competition.next_solution, scores(contest)) == (None, [1])


def test_a_ta_cannot_edit(contest, ta):
    with pytest.raises(PermissionDenied):
        update_competition(contest.access(ta), {"daily_limit": 9})


def erring(errors):
    """Predictions whose errors on the public rows take these values in turn."""
    return table("id,y", [(i, label(i) + errors[i // 2 % len(errors)]) for i in IDS])


def test_the_ladder_moves_only_on_a_significant_gain(make_contest, student):
    contest = make_contest(ladder=True)
    first = contest.send(student, erring([4]))
    slight = contest.send(student, erring([0, 7.8]))
    assert slight.public_score == pytest.approx(3.9)
    shown = entry(contest.access(student), slight)
    assert (shown.public_score, shown.withheld, scores(contest)) == (4, True, [4])
    review.set_valid(contest.access(), first, False, "Wrong competition")
    assert scores(contest) == [pytest.approx(3.9)]
    contest.send(student, erring([1]))
    assert scores(contest) == [1]


def test_the_ladder_can_be_turned_on_later(contest, student):
    contest.send(student, erring([4]))
    contest.send(student, erring([0, 7.8]))
    contest.change(ladder=True)
    assert scores(contest) == [4]
    with pytest.raises(ValidationError, match="mean over rows"):
        contest.revise(metric=MetricChoice("median_ae"))


def test_a_correction_without_usage_keeps_each_row_on_its_board(contest, student):
    sent = contest.score(student, public=1, private=5)
    contest.revise(solution=table("id,y", [(i, label(i) - 1) for i in reversed(IDS)]))
    sent.refresh_from_db()
    assert (sent.public_score, sent.private_score) == (2, 6)
