"""What pages say to someone who does not know how Referee stores things."""

import re
from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone, translation

from common.forms import DecimalsField
from competitions.services import teams
from courses.access import open_course
from courses.selectors import audit
from courses.services.courses import update_course
from grading.services.schemes import set_scheme
from tests.analysis.support import noisy
from tests.grading.parts import line


def last_change(course):
    return audit.changes(course.events.first())[0]


def test_the_record_words_settings_as_their_form_does(contest, course):
    contest.change(closes_at=datetime(2099, 3, 1, 12, tzinfo=UTC), pseudonyms=True, daily_limit=3)
    with translation.override("es"), timezone.override(UTC):
        rows = {what: after for what, _, after in last_change(course)}
    assert rows.pop("Fecha límite") == "1 mar 2099, 12:00"
    assert rows.pop("Intentos por día") == "3"
    assert list(rows.values()) == ["Sí"]


def test_the_record_does_not_take_a_courses_name_for_a_teams(course, instructor):
    update_course(open_course(instructor, course.slug), name="Statistics")
    assert last_change(course) == [("Name", course.name, "Statistics")]


def test_the_record_words_a_scheme_and_leaves_out_what_stayed(contest, course):
    scheme = {"components": [{"rule": "threshold", "bar": {"baseline": ""}, "points": 40}]}
    set_scheme(contest.access(), scheme | {"cap": 30})
    rule = "Reach the constant baseline: 40 if the private score reaches the constant baseline."
    assert sorted(last_change(course)) == [("Cap", "–", "30"), ("Grading scheme", "–", rule)]


def test_the_record_shows_a_scheme_that_can_no_longer_be_read(course):
    course.events.create(action={}, after={"components": [{"rule": "retired"}]})
    assert "retired" in last_change(course)[0][2]


def test_the_overview_stops_promising_the_reveal_after_it(contest, student, browse):
    assert "stay private" in browse(student).get("/c/houses/").text
    contest.close()
    assert "stay private" not in browse(student).get("/c/houses/").text


def test_the_overview_shows_an_invitation_while_it_can_be_accepted(
    make_contest, student, classmate, browse
):
    contest = make_contest(max_team_size=2)
    teams.invite(contest.access(student), classmate.email)

    def told(user):
        return "invites you" in browse(user).get("/c/houses/").text

    assert (told(classmate), told(student)) == (True, False)
    contest.close()
    assert not told(classmate)


def test_the_upload_limit_is_a_round_number(contest, student, browse):
    assert "up to 200\xa0MB" in browse(student).get("/c/houses/submit/").text


def test_submissions_are_listed_by_the_number_that_a_grade_cites(
    contest, student, classmate, ta, browse
):
    contest.score(classmate)
    mine = contest.send(student, noisy(0))
    assert f"#{mine.pk} " in browse(student).get("/c/houses/submissions/").text
    assert f"#{mine.pk} " in browse(ta).get("/c/houses/review/").text


def test_the_hardest_rows_are_sorted_by_the_loss_shown(
    make_contest, student, classmate, instructor, browse
):
    contest = make_contest(decimals=1)
    contest.send(student, noisy(0))
    contest.send(classmate, noisy(1))
    contest.close()
    browse(instructor).get("/c/houses/analysis/reports/")
    page = browse(instructor).get("/c/houses/analysis/reports/").text
    losses = [float(loss) for loss in re.findall(r">(\d+\.\d)</td></tr>", page.split("hardest")[1])]
    assert len(losses) == 20
    assert losses == sorted(losses, reverse=True)


@pytest.mark.parametrize(
    ("typed", "read"), [("2,5", 2.5), ("2.5", 2.5), (" -0,125 ", -0.125), ("1234,567", 1234.567)]
)
def test_a_number_may_have_a_decimal_comma(typed, read):
    assert DecimalsField().clean(typed) == read


@pytest.mark.parametrize(
    ("typed", "cause"), [("180,000", "Write 180000 or 180.000"), ("1.234,5", "Enter a number")]
)
def test_a_number_with_two_readings_is_refused(typed, cause):
    with pytest.raises(ValidationError, match=cause):
        DecimalsField().clean(typed)


def test_no_input_lets_the_browser_drop_a_comma(contest, instructor, browse):
    set_scheme(contest.access(), {"components": [line(({"score": 9}, 0), ({"score": 0}, 9))]})
    for path in ("settings/", "scoring/", "extensions/", "grades/scheme/"):
        page = browse(instructor).get(f"/c/houses/{path}")
        assert (page.status_code, 'type="number"' in page.text) == (200, False)
