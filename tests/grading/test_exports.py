import csv
import io

import pytest
from openpyxl import load_workbook

from courses.services.members import add_members
from grading.services.corrections import correct
from grading.services.releases import release
from tests.grading.conftest import Graded
from tests.grading.parts import REPORT, threshold

FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def fetch(graded, instructor, api, teaching):
    graded.play("a", 1, 1)
    graded.scheme(threshold(7.5, score=5), REPORT, floor=None)
    details = {"student_id": "007", "lms_id": "41", "lms_name": "Muñoz, A", "section": "S1"}
    graded.user("a").enrolments.update(name=FORMULA, **details)
    teaching.course.enrolments.create(name="Zed, with no ids")
    staff = api(instructor)

    def fetch(kind, where="/competitions/houses", **query):
        content = staff.get(f"{where}/grades/export", {"format": kind, **query}).content
        if kind == "xlsx":
            return list(load_workbook(io.BytesIO(content)).active.rows)
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))

    return fetch


def test_canvas_gets_its_own_layout_with_the_unmatched_first(fetch):
    assert fetch("canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Houses"],
        ["    Points Possible", "", "", "", "", "47.5"],
        ["Zed, with no ids", "", "", "", "", "0"],
        ["Muñoz, A", "41", "007", "", "S1", "7.5"],
    ]


def test_moodle_can_leave_out_who_would_stop_the_import(fetch):
    assert [row[1] for row in fetch("moodle")] == ["Email address", "", "a@example.org"]
    assert [row[1] for row in fetch("moodle", matched_only=True)[1:]] == ["a@example.org"]


def test_moodle_matches_by_the_column_that_serves_most_and_doubts_a_typed_address(
    teaching, instructor, api
):
    first, second = add_members(teaching, [(f"{one}@example.org", "student") for one in "ab"])
    seats = teaching.course.enrolments
    seats.filter(pk=second.pk).update(email_typed=True)

    def matching():
        found = api(instructor).get("/courses/ml/grades/unmatched", {"system": "moodle"}).json()
        return found["column"], [one["seat_id"] for one in found["unmatched"]]

    assert matching() == ("Email address", [second.pk])
    for seat in (first, second):
        seats.filter(pk=seat.pk).update(student_id=f"id{seat.pk}")
    assert matching() == ("ID number", [])


def test_names_stay_text_and_grades_stay_numbers(fetch, graded):
    correct(graded.access(), graded.seat("a").pk, "adjustment", -10, "No report")
    header, row, _ = fetch("csv")
    assert header[5:] == ["Grade", "Out of", "Reach a score of 5", "Report", "Adjustments"]
    assert [row[0], *row[5:]] == [f"'{FORMULA}", "-2.5", "47.5", "7.5", "0", "-10"]
    cells = fetch("xlsx")[1]
    found = [(cells[at].value, cells[at].data_type) for at in (0, 2, 5)]
    assert found == [(FORMULA, "s"), ("007", "s"), (-2.5, "n")]


def test_a_file_holds_what_students_were_told(fetch, graded, browse, instructor):
    graded.close()
    release(graded.access(), despite_doubts=True)
    graded.scheme(threshold(99, score=5))
    assert fetch("csv")[1][5:8] == ["7.5", "47.5", "7.5"]
    assert "Changed since: 1" in browse(instructor).get("/c/houses/grades/export/").text


def test_a_course_has_a_column_for_each_published_graded_competition(fetch, graded, make_contest):
    twin = Graded(make_contest("twin", title="Houses"), None)
    twin.score(graded.user("a"), 1, 1)
    twin.scheme(threshold(2, score=5))
    Graded(make_contest("draft", publish=False), None).scheme(threshold(score=5))
    make_contest("practice")
    header, row, _ = fetch("csv", "/courses/ml")
    assert header[4:] == ["Houses [houses]", "Houses [twin]", "Total"]
    assert row[4:] == ["7.5", "2", "9.5"]
    assert fetch("canvas", "/courses/ml")[1][5:] == ["47.5", "2"]
