from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from competitions.services import extensions
from grading.selectors import releases
from grading.selectors.gradebook import gradebook_of
from grading.selectors.own import own_grade
from grading.selectors.releases import fingerprint
from grading.services.corrections import correct
from grading.services.marks import NewMark, set_marks
from grading.services.releases import release, withdraw
from tests.grading.conftest import Graded
from tests.grading.parts import REPORT, explanation, line, threshold
from tests.support.contest import solution

SLOPE = line(({"score": 10}, 0), ({"score": 0}, 100))


@pytest.fixture
def ended(graded):
    graded.play("a", 1, 2)
    graded.play("b", 3, 4)
    graded.scheme(SLOPE)
    graded.close()
    return graded


def own(graded, name="a"):
    return own_grade(graded.access(graded.user(name)))


def changes(graded):
    found = releases.changes(gradebook_of(graded.access()))
    return {row.student.name: (row.released, row.grade.value) for row in found}


def test_students_see_public_points_until_the_release_and_then_their_grade(ended):
    correct(ended.access(), ended.seat("a").pk, "adjustment", 1, "Helped")
    assert (own(ended).released, own(ended).provisional.value) == (None, 90)
    release(ended.access())
    assert (own(ended).released.value, own(ended).provisional) == (81, None)
    assert "The private score, 2.00000" in explanation(own(ended).released)
    withdraw(ended.access())
    assert own(ended).released is None


def test_the_instructor_can_keep_the_scheme_and_the_points_hidden(graded):
    graded.play("a", 1, 2)
    graded.scheme(SLOPE, provisional=False)
    assert own(graded) == (None, None, None)


def test_a_rescore_or_an_override_waits_for_a_new_release(ended, course):
    release(ended.access())
    ended.revise(solution=solution(private_shift=1))
    correct(ended.access(), ended.seat("b").pk, "override", 55, "Appeal")
    ended.user("c")
    assert own(ended).released.value == 80
    assert changes(ended) == {"A": (80, 90), "B": (60, 55), "C": (None, 0)}
    release(ended.access(), "Corrected labels")
    assert (own(ended).released.value, changes(ended)) == (90, {})
    event = course.events.first()
    assert event.reason == "Corrected labels"
    assert (event.before["A (a@example.org)"], event.after["A (a@example.org)"]) == ("80", "90")


def test_an_extension_after_the_release_keeps_the_grade_and_hides_the_private_scores(ended):
    release(ended.access())
    until = timezone.now() + timedelta(days=1)
    extensions.grant(ended.access(), reason="Ill", team_id=ended.team("b").pk, closes_at=until)
    ended.play("b", 0, 0)
    assert (own(ended).released.value, own(ended).released.steps) == (80, [])
    assert changes(ended) == {"B": (60, 100)}
    with pytest.raises(ValidationError, match="wait for the reveal"):
        release(ended.access())


def test_nothing_is_released_while_a_score_is_on_its_way(graded, jobs):
    graded.scheme(SLOPE)
    jobs.hold()
    graded.play("a", 1, 2)
    graded.close()
    with pytest.raises(ValidationError, match="still waiting"):
        release(graded.access())
    jobs.run()
    graded.revise(solution=solution(private_shift=1))
    with pytest.raises(ValidationError, match="being rescored"):
        release(graded.access())


def test_missing_marks_need_a_confirmation_and_a_new_comment_is_a_change(ended):
    ended.scheme(SLOPE, REPORT)
    with pytest.raises(ValidationError, match="lack a manual mark: 2"):
        release(ended.access())
    release(ended.access(), despite_doubts=True)
    set_marks(ended.access(), [NewMark("report", 0, "Empty", team_id=ended.team("a").pk)])
    assert changes(ended) == {"A": (80, 80)}


def test_only_what_the_instructor_looked_at_is_released(ended):
    seen = fingerprint(gradebook_of(ended.access()))
    correct(ended.access(), ended.seat("a").pk, "adjustment", -50, "Typo")
    with pytest.raises(ValidationError, match="changed since you looked"):
        release(ended.access(), seen=seen)


def test_the_scheme_of_released_grades_cannot_be_removed(ended):
    release(ended.access())
    with pytest.raises(ValidationError, match="Withdraw"):
        ended.scheme()


def test_provisional_points_do_not_depend_on_a_private_label(graded, api, time_machine):
    deadline = graded.competition.closes_at
    graded.change(late_hours=48)
    graded.baseline("easy", 3, 3)
    for name, public, private in [("a", 1, 5), ("a", 2, 1), ("b", 4, 2)]:
        graded.play(name, public, private)
    time_machine.move_to(deadline + timedelta(hours=1))
    graded.play("b", 1, 6)
    graded.play("b", 2, 0)
    graded.scheme(SLOPE | {"board": "mean"}, threshold(baseline="easy"), threshold(place=1))

    def seen():
        return [api(graded.user(one)).get("/competitions/houses/grade").json() for one in "ab"]

    before, grades = seen(), graded.grades()
    graded.revise(solution=solution(private_shift=5))
    assert graded.grades() != grades
    assert seen() == before
    assert [one["provisional"]["points"] for one in before] == [110, 110]


def test_an_explanation_does_not_give_away_what_the_ladder_withheld(make_contest, enrol):
    graded = Graded(make_contest(ladder=True), enrol)
    graded.play("a", 2, 9)
    assert graded.play("a", 3.125, 1).withheld
    graded.scheme(SLOPE | {"board": "public"})
    graded.close()
    release(graded.access())
    assert own(graded).released.value == 80
    assert "3.125" not in explanation(own(graded).released)
