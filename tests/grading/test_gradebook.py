"""Grades from real submissions. The metric is MAE, so lower is better."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from competitions.services import extensions, review, selection
from competitions.services.baselines import set_baseline
from competitions.services.preparing import MetricChoice
from courses.services.members import add_members, set_enrolled
from grading.forms.marks import MarksForm
from grading.selectors.marks import marking_progress
from grading.selectors.own import own_grade
from grading.selectors.tolerance import suggest_tolerance
from grading.services.corrections import correct, take_back
from grading.services.marks import NewMark, set_marks
from grading.services.schemes import set_scheme
from tests.grading.parts import REPORT, explanation, line, threshold
from tests.support.contest import IDS, label, named, table

SLOPE = line(({"score": 10}, 0), ({"score": 0}, 100))
RANK = line(({"last": True}, 0), ({"place": 1}, 10), over="rank")
PENALTY = {"rule": "late_penalty", "amount": 10}


def checkpoint(by, **bar):
    return threshold(5, **bar) | {"rule": "checkpoint", "by": by.isoformat()}


def test_every_enrolled_student_has_a_row(graded, teaching, ta, api):
    graded.play("a", 9, 1)
    graded.play("b", 1, 9)
    graded.user("idle")
    add_members(teaching, [("unclaimed@example.org", "student")])
    set_enrolled(teaching, [graded.seat("dropped").pk], False)
    rule = {"rule": "threshold", "board": "private", "bar": {"score": 1}, "points": 7}
    staff = api(teaching.user)
    body = {"components": [rule | {"ties_count": True}]}
    assert staff.put("/competitions/houses/grading", json=body).status_code == 200
    rows = staff.get("/competitions/houses/grades").json()["grades"]
    found = {(row["email"].split("@")[0], row["student_id"], row["grade"]) for row in rows}
    assert found == {("a", "", 7), ("b", "", 0), ("idle", "", 0), ("unclaimed", "", 0)}


def test_a_bad_scheme_names_its_field_and_changes_nothing(graded, instructor, api):
    staff = api(instructor)
    saved = staff.put("/competitions/houses/grading", json={"components": [SLOPE], "cap": 9}).json()
    assert saved["cap"] == 9
    body = {"components": [RANK, threshold(points="many", score=1)], "kap": 3}
    reply = staff.put("/competitions/houses/grading", json=body)
    assert reply.status_code == 400
    assert "components[1].points" in reply.json()["detail"]
    assert "kap" in reply.json()["detail"]
    assert staff.get("/competitions/houses/grading").json() == saved


def test_both_boards_are_read_from_the_final_submission_that_counts(graded):
    graded.play("a", 1, 5)
    graded.play("a", 2, 4)
    lucky = graded.play("a", 3, 1)
    graded.scheme(SLOPE, SLOPE | {"board": "public"})
    assert graded.grades() == {"a": 60 + 80}
    selection.select(graded.access(graded.user("a")), lucky, True)
    assert graded.grades() == {"a": 90 + 70}


def test_late_work_pays_by_its_own_lateness_and_an_extension_lifts_the_penalty(
    graded, time_machine
):
    deadline = graded.competition.closes_at
    graded.change(late_hours=24 * 5)
    graded.play("early", 2, 2)
    graded.play("second", 3, 3)
    graded.scheme(SLOPE, RANK, PENALTY)
    time_machine.move_to(deadline + timedelta(hours=1))
    graded.play("late", 1, 1)
    time_machine.move_to(deadline + timedelta(days=3, hours=1))
    graded.play("late", 0.5, 0.5)  # better, but not by the 30% more that it costs
    graded.play("early", 0, 0)
    assert graded.grades() == {"early": 90, "second": 70, "late": 90}
    assert "the on-time work counts" in explanation(graded.rows()["early"].grade)
    until = deadline + timedelta(days=4)
    extensions.grant(graded.access(), reason="Ill", team_id=graded.team("late").pk, closes_at=until)
    assert graded.grades() == {"early": 85, "second": 70, "late": 105}


def test_a_checkpoint_reads_the_best_valid_public_score_by_its_date(graded, time_machine):
    by = timezone.now() + timedelta(days=1)
    graded.baseline("easy", 3, 0)
    graded.play("a", 2, 9)
    graded.play("a", 8, 9)
    review.set_valid(graded.access(), graded.play("b", 1, 1), False, "Copied")
    graded.play("b", 4, 0)
    time_machine.move_to(by + timedelta(seconds=1))
    graded.play("b", 0, 0)
    graded.scheme(checkpoint(by, baseline="easy"))
    assert graded.grades() == {"a": 5, "b": 0}


def test_a_checkpoint_takes_its_last_instant_but_no_late_or_disqualified_work(graded, time_machine):
    deadline = graded.competition.closes_at
    graded.change(late_hours=24)
    graded.play("out", 0, 0)
    review.set_disqualified(graded.access(), graded.team("out").pk, True, "Copied")
    time_machine.move_to(deadline, tick=False)
    graded.play("a", 2, 2)
    time_machine.shift(timedelta(hours=1))
    graded.play("late", 1, 1)
    for by in (deadline, deadline + timedelta(hours=2)):
        graded.scheme(checkpoint(by, place=1))
        assert graded.grades() == {"out": 0, "a": 5, "late": 0}


def test_a_metric_that_rises_turns_ranks_checkpoints_and_late_finals_round(graded, time_machine):
    deadline = graded.competition.closes_at
    graded.revise(metric=MetricChoice("r2"))
    graded.change(late_hours=24, final_selections=1)
    for name, error in [("a", 1), ("a", 9), ("b", 5)]:
        graded.play(name, error, error)
    time_machine.move_to(deadline + timedelta(hours=1))
    for error in (0, 8):
        graded.play("late", error, error)
    graded.scheme(RANK, checkpoint(deadline, place=1))
    assert graded.grades() == {"a": 15, "b": 0, "late": 10}


def test_provisional_points_hold_no_private_score_of_late_work(graded, time_machine):
    graded.change(late_hours=24)
    graded.scheme(SLOPE)
    time_machine.move_to(graded.competition.closes_at + timedelta(hours=1))
    graded.play("late", 1, 5)
    points = own_grade(graded.access(graded.user("late"))).provisional
    assert (points.value, points.work.private) == (90, None)


def test_a_disqualified_team_gets_zero_and_leaves_the_ranks(graded):
    for score, name in enumerate("abc"):
        graded.play(name, score, score)
    graded.scheme(RANK, floor=1)
    review.set_disqualified(graded.access(), graded.team("a").pk, True, "Copied")
    assert graded.grades() == {"a": 0, "b": 10, "c": 1}


def test_marks_go_to_a_team_or_a_student_all_or_none(graded):
    graded.group("Pair", "a", "b")
    graded.play("a", 5, 5)
    share = {"rule": "manual", "label": "Share", "mode": "multiply", "per": "student", "max": 1}
    graded.scheme(SLOPE, REPORT, share)
    team = graded.team("a").pk
    marks = [
        NewMark("report", 30, "Clear", team_id=team),
        NewMark("share", 0.5, enrolment_id=graded.seat("b").pk),
    ]
    with pytest.raises(ValidationError, match=r"marks\[2\].*from 0 to 40"):
        set_marks(graded.access(), [*marks, NewMark("report", 41, team_id=team)])
    assert graded.grades() == {"a": 50, "b": 50}
    set_marks(graded.access(), marks)
    assert graded.grades() == {"a": 80, "b": 40}
    assert marking_progress(graded.access()) == {team: (2, 3)}
    with pytest.raises(ValidationError, match="A mark of 30"):
        graded.scheme(SLOPE, REPORT | {"max": 20})


def test_two_markers_do_not_undo_each_other(graded):
    graded.play("a", 10, 10)
    graded.scheme(REPORT, REPORT | {"label": "Code"})
    for typed in ({"mark.report.team": "30"}, {"mark.code.team": "5"}):
        assert MarksForm(graded.access(), graded.team("a"), data=typed).save()
    assert graded.grades() == {"a": 35}


def test_adjustments_and_overrides_are_on_record(graded, course, instructor):
    graded.play("a", 5, 5)
    graded.scheme(SLOPE, cap=52)
    seat = graded.seat("a").pk
    with pytest.raises(ValidationError, match="reason"):
        correct(graded.access(), seat, "adjustment", 4, " ")
    correct(graded.access(), seat, "adjustment", 4, "Found a bug in the data")
    assert graded.grades() == {"a": 52}
    correct(graded.access(), seat, "override", 60, "Appeal")
    override = correct(graded.access(), seat, "override", 70, "Second appeal")
    assert graded.grades() == {"a": 70}
    event = course.events.first()
    assert (event.actor, event.reason) == (instructor, "Second appeal")
    assert (event.before, event.after) == ({"override": "60"}, {"override": "70"})
    take_back(graded.access(), override.pk, "Wrong student")
    assert graded.grades() == {"a": 52}
    assert course.events.first().reason == "Wrong student"


def test_the_suggested_tolerance_is_the_baselines_standard_error(graded):
    # Half of the 20 public rows are off by 2, so the standard error of the MAE is 1 / sqrt(20).
    file = table("id,y", [(i, label(i) + 2 * (i % 4 == 0)) for i in IDS])
    set_baseline(graded.access(), "easy", named(file))
    suggest_tolerance(graded.access(), "easy", "private")
    found = {
        board: suggest_tolerance(graded.access(), "easy", board).value
        for board in ("public", "private", "mean")
    }
    assert found == pytest.approx({"public": 0.224, "private": 0.224, "mean": 0.158}, rel=0.1)


def test_staff_are_told_when_late_work_is_free(contest, instructor, browse):
    def warned(*components):
        set_scheme(contest.access(), {"components": list(components)})
        return "no late penalty" in browse(instructor).get("/c/houses/grades/").text

    assert not warned(SLOPE)
    contest.change(late_hours=24)
    assert warned(SLOPE)
    assert not warned(SLOPE, PENALTY)
