import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.services.users import create_unverified_user
from courses.access import students_of
from courses.services import invitations, joining

HEAD = "Name,Email,Student ID,Section\n"
ONE, TWO = "Alumna Uno,one@example.org,001,A\n", "Alumno Dos,two@example.org,002,A\n"


@pytest.fixture
def send(teaching, api):
    script = api(teaching.user)

    def send(rows, head=HEAD, **options):
        file = SimpleUploadedFile("roster.csv", (head + rows).encode())
        return script.post(
            "/courses/ml/roster", data={"file": file, "apply": True} | options
        ).json()

    return send


def listed(course, field="name"):
    return sorted(students_of(course).values_list(field, flat=True))


def test_the_page_previews_and_then_applies(teaching, student, browse):
    browser = browse(teaching.user)
    preview = browser.post("/courses/ml/people/roster/", {"text": HEAD + ONE})
    assert "Alumna Uno" in preview.text
    assert listed(teaching.course) == ["Student"]
    form = {"rows": preview.context["form"].initial["rows"]}
    browser.post("/courses/ml/people/roster/apply/", form)
    assert listed(teaching.course) == ["Alumna Uno", "Student"]
    browser.post("/courses/ml/people/roster/apply/", form | {"drop_missing": "on"})
    assert listed(teaching.course) == ["Alumna Uno"]


def test_importing_again_changes_only_what_differs(send, course, client):
    assert len(send(ONE + TWO, apply=False)["new"]) == 2
    assert listed(course) == []
    send(ONE + TWO)
    link, events = (
        invitations.link_to(students_of(course).get(student_id="002")),
        course.events.count(),
    )
    assert send((TWO + ONE).replace(",00", ","))["unchanged"] == 2  # as Excel saves the ids
    assert course.events.count() == events
    [change] = send(ONE + TWO.replace(",A", ",B"))["changed"]
    assert (change["line"], change["before"], change["after"]) == (
        3,
        {"section": "A"},
        {"section": "B"},
    )
    assert listed(course, "student_id") == ["001", "002"]
    assert client.get(link).status_code == 200
    send(TWO.replace("two@", "second@"))
    assert client.get(link).status_code == 410


def test_a_student_who_comes_back_gets_the_same_seat(send, course):
    send(ONE + TWO)
    seats = listed(course, "pk")
    send(ONE, drop_missing=True)
    assert listed(course) == ["Alumna Uno"]
    send(ONE + TWO)
    assert listed(course, "pk") == seats


def test_canvas_and_a_list_of_emails_complete_each_other(send, course, outsider):
    send('"Uno, Alumna",501,001,one,A', head="Student,ID,SIS User ID,SIS Login ID,Section\n")
    send(f"001,{outsider.email}", head="Student ID,Email\n")
    seat = students_of(course).get()
    assert (seat.user, seat.lms_id, seat.name, seat.section) == (outsider, "501", "Alumna Uno", "A")


def test_staff_on_a_roster_stay_staff(send, ta, course):
    assert send(f"Other name,{ta.email},9,A\n{ONE}", drop_missing=True)["staff"] == 1
    assert (ta.enrolments.get().role, listed(course)) == ("ta", ["Alumna Uno"])


def test_one_student_in_two_sections(send, course):
    send(ONE + ONE.replace(",A", ",Lab"))
    assert listed(course, "section") == ["A, Lab"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Alumna Uno,one@example.org,002,A", "Line 3 matches two seats"),
        ("Alumno Cuatro,four@example.org,001,A", "Line 3 partly matches the seat of Alumna Uno"),
        ("Alumno Cuatro,three@example.org,004,A", "Lines 2 and 3 both have three@example.org"),
        ("Alumno Cuatro,four,004,A", "Line 3: “four” is not"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_applied(row, cause, send, course):
    send(ONE + TWO)
    assert cause in send(f"Alumna Tres,three@example.org,003,A\n{row}", drop_missing=True)["detail"]
    assert listed(course) == ["Alumna Uno", "Alumno Dos"]


@pytest.mark.parametrize("same", [True, False])
def test_the_instructor_decides_about_typed_addresses(same, send, teaching):
    joining.set_join_link(teaching, True)
    user = create_unverified_user("one@example.org", "Typed", "a long password")
    joining.approve(teaching, [joining.ask_to_join(teaching.course.join_key, user).pk])
    assert len(send(ONE, apply=False)["doubtful"]) == 1
    assert send(ONE)["detail"].startswith("same_people")
    send(ONE, same_people=same)
    assert (students_of(teaching.course).get(email=user.email).user == user) == same
    assert send(ONE)["unchanged"] == 1
