import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services.users import create_user, rename
from courses.services.members import add_members, update_seat


def test_pasted_emails_get_seats_once(teaching, browse):
    form = {"emails": 'A@example.org; "Dos, Alumna" <b@example.org>\na@example.org', "role": "ta"}
    for _ in range(2):
        browse(teaching.user).post("/courses/ml/people/", form)
    emails = teaching.course.enrolments.filter(role="ta").values_list("email", flat=True)
    assert sorted(emails) == ["a@example.org", "b@example.org"]


def test_a_bad_address_adds_nobody(teaching, browse, api):
    form = {"emails": "a@example.org\nb@example", "role": "student"}
    assert "Line 2" in browse(teaching.user).post("/courses/ml/people/", form).text
    members = [{"email": "a@example.org"}, {"email": "b@example"}]
    reply = api(teaching.user).post("/courses/ml/members", json={"members": members})
    assert (reply.status_code, teaching.course.enrolments.count()) == (400, 1)
    assert "b@example" in reply.json()["detail"]


def test_a_course_keeps_an_instructor(teaching, api):
    script, own = api(teaching.user), teaching.enrolment.pk
    assert script.patch(f"/courses/ml/members/{own}", json={"role": "ta"}).status_code == 400
    assert script.post("/courses/ml/members/drop", json={"ids": [own]}).status_code == 400
    assert script.get("/courses/ml").json()["role"] == "instructor"


def test_a_seat_of_another_course_is_out_of_reach(student, admin, api):
    script, seat = api(admin), student.enrolments.get()
    script.post("/courses", json={"slug": "own", "name": "Own", "time_zone": "UTC"})
    assert script.get(f"/courses/own/members/{seat.pk}/export").status_code == 404
    assert script.post("/courses/own/members/drop", json={"ids": [seat.pk]}).json() == {"count": 0}


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"slug": "ml"}, "slug"),
        ({"slug": "a b"}, "slug"),
        ({"time_zone": "Chile"}, "time_zone"),
        ({"name": " "}, "name"),
    ],
)
def test_a_bad_course_names_its_field(change, field, teaching, api):
    reply = api(teaching.user).post("/courses", json={"name": "N", "time_zone": "UTC"} | change)
    assert reply.status_code == 400
    assert reply.json()["detail"].startswith(field)


@pytest.mark.parametrize(
    ("text", "found"), [("munoz", 1), ("MUÑOZ alumna", 1), ("(2)", 1), (".*", 0), ("\\", 0)]
)
def test_search_ignores_case_and_accents(text, found, teaching, api):
    teaching.course.enrolments.create(name="Alumna MUÑOZ (2)")
    assert api(teaching.user).get("/courses/ml/members", {"q": text}).json()["count"] == found


def test_a_name_fills_an_empty_seat_but_never_replaces_one(teaching):
    user = create_user("a@example.org")
    add_members(teaching, [(user.email, "student")])
    rename(user, "First")
    rename(user, "Second")
    assert user.enrolments.get().name == "First"


def test_the_record_says_who_what_and_why(teaching, student, ta, api, browse):
    update_seat(teaching, student.enrolments.get().pk, {"section": "<b>2</b>"}, "Moved")
    event = api(ta).get("/courses/ml/audit").json()["items"][0]
    assert (event["actor"], event["reason"]) == (teaching.user.email, "Moved")
    assert (event["before"], event["after"]) == ({"section": ""}, {"section": "<b>2</b>"})
    assert "&lt;b&gt;2" in browse(ta).get("/courses/ml/record/").text


@pytest.mark.parametrize("query", ["q=%00", f"page={10**20}", "show=nonsense", "competition=%00"])
def test_odd_queries_cause_no_fault(query, teaching, api, browse):
    for path in ("members", "audit", "announcements"):
        assert api(teaching.user).get(f"/courses/ml/{path}?{query}").status_code in (200, 422)
    for path in ("people", "record"):
        assert browse(teaching.user).get(f"/courses/ml/{path}/?{query}").status_code == 200


def test_queries_do_not_grow_with_the_class(teaching, browse, api):
    browser, script = browse(teaching.user), api(teaching.user)

    def queries(numbers):
        for number in numbers[:30]:
            create_user(f"{number}@example.org")
        add_members(teaching, [(f"{n}@example.org", "student") for n in [*numbers, -1]])
        with CaptureQueriesContext(connection) as seen:
            for path in ("people/", "record/", "people/invitations.csv"):
                assert browser.get(f"/courses/ml/{path}").status_code == 200
            for path in ("members", "audit", "invitations"):
                assert script.get(f"/courses/ml/{path}").status_code == 200
        return len(seen)

    assert queries(range(3)) == queries(range(3, 300))
