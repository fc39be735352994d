"""Grades stay right when teams, baselines and seats change."""

import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.core.exceptions import ValidationError

from competitions.services import extensions
from competitions.services.baselines import remove_baseline
from competitions.services.competitions import delete_competition
from courses.services.erasing import erase_seat
from courses.services.exporting import export_own
from courses.services.members import add_members, merge_seats
from grading.models import Correction, Mark, ReleasedGrade
from grading.selectors.own import own_grade
from grading.services.corrections import correct
from grading.services.marks import NewMark, set_marks
from grading.services.releases import release
from tests.grading.parts import REPORT, threshold


@pytest.fixture
def two(graded):
    graded.play("a", 1, 1)
    graded.play("b", 9, 9)
    graded.scheme(threshold(score=5), REPORT)
    return graded


def mark(graded, name, value, comment=""):
    set_marks(graded.access(), [NewMark("report", value, comment, graded.team(name).pk)])


def test_marks_follow_a_team_that_merges(two):
    mark(two, "b", 30)
    two.group("Both", "a", "b")
    assert two.grades() == {"a": 40, "b": 40}


def test_teams_with_different_marks_do_not_merge_until_staff_choose(two):
    mark(two, "a", 10, "Short")
    mark(two, "b", 30, "Clear")
    with pytest.raises(ValidationError, match="Both teams have been marked"):
        two.group("Both", "a", "b")
    assert two.grades() == {"a": 20, "b": 30}
    mark(two, "a", 30, "Short")
    two.group("Both", "a", "b")
    assert sorted(Mark.objects.get().comment.split()) == ["Clear", "Short"]


def test_a_baseline_stays_while_the_scheme_uses_it(graded):
    baseline = graded.baseline("easy", 3, 3)
    graded.scheme(threshold(baseline="easy"))
    with pytest.raises(ValidationError, match="scheme uses the baseline"):
        remove_baseline(graded.access(), baseline.pk)
    graded.scheme(threshold(score=3))
    remove_baseline(graded.access(), baseline.pk)
    assert not graded.competition.submissions.filter(name="easy").exists()


@pytest.mark.parametrize("has_empty_team", [False, True])
def test_a_merged_seat_brings_its_work_its_adjustment_and_its_released_grade(
    two, teaching, has_empty_team
):
    spare = two.seat("a")
    correct(two.access(), spare.pk, "adjustment", 2, "Helped")
    kept = two.seat("new")
    if has_empty_team:
        two.group("Empty", "new")
    two.close()
    release(two.access(), despite_doubts=True)
    spare.user = None
    spare.save()
    merge_seats(teaching, kept.pk, spare.pk)
    assert two.grades() == {"a": 12, "b": 0}
    assert own_grade(two.access(two.user("new"))).released.value == 12


def test_an_idle_seat_merged_in_does_not_bring_its_zero(two, teaching):
    (spare,) = add_members(teaching, [("roster@example.org", "student")])
    two.close()
    release(two.access(), despite_doubts=True)
    merge_seats(teaching, two.seat("a").pk, spare.pk)
    assert own_grade(two.access(two.user("a"))).released.value == 10


def test_a_merged_seat_brings_its_extension_to_late_work(two, teaching, time_machine):
    deadline = two.competition.closes_at
    two.change(late_hours=24)
    (spare,) = add_members(teaching, [("roster@example.org", "student")])
    until = deadline + timedelta(days=1)
    extensions.grant(two.access(), enrolment_id=spare.pk, closes_at=until, reason="Ill")
    time_machine.move_to(deadline + timedelta(hours=1))
    two.play("late", 1, 1)
    merge_seats(teaching, two.seat("late").pk, spare.pk)
    row = two.rows()["roster"]
    assert (row.grade.value, "late" in row.flags) == (10, False)


def test_a_students_export_has_their_grade_once_it_is_released(two):
    mark(two, "a", 30, "Clear")
    two.close()
    with export_own(two.user("a")) as file:
        assert "ml/grades.json" not in ZipFile(file).namelist()
    release(two.access(), despite_doubts=True)
    with export_own(two.user("a")) as file:
        (found,) = json.loads(ZipFile(file).read("ml/grades.json"))
    assert (found["grade"], found["lines"][-1]["comment"]) == (40, "Clear")


def test_erasing_a_student_removes_their_grades_and_keeps_their_teammates(two, teaching, course):
    two.group("Pair", "b", "c")
    mark(two, "a", 10)
    mark(two, "b", 30)
    correct(two.access(), two.seat("a").pk, "adjustment", 2, "Helped")
    two.close()
    release(two.access())
    for name in "ab":
        erase_seat(teaching, two.seat(name).pk, name)
    assert [Mark.objects.get().value, ReleasedGrade.objects.get().value] == [30, 30]
    assert not Correction.objects.exists()
    assert "a@example.org" not in str(list(course.events.values("action", "before", "after")))


def test_a_graded_competition_can_be_deleted(two):
    mark(two, "a", 10)
    two.close()
    release(two.access(), despite_doubts=True)
    delete_competition(two.access(), "houses")
    assert not ReleasedGrade.objects.exists()
