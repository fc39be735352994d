"""Each route as each role, with grades there to leak."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from competitions.models import Member, Submission, Team
from competitions.services.standings import refresh_teams
from courses.models import Enrolment
from grading import urls
from grading.api import exports, grades, marks, schemes
from grading.services.corrections import correct
from grading.services.marks import NewMark, set_marks
from grading.services.releases import release
from tests.grading.parts import REPORT, threshold

STAFF, INSTRUCTOR = {"instructor", "ta"}, {"instructor"}
MEMBERS = STAFF | {"student"}
SCHEME = {"components": [threshold(score=5), REPORT]}
PAGES = [
    ("get", "/c/houses/grade/", MEMBERS),
    ("get", "/c/houses/grades/", STAFF),
    ("get", "/c/houses/grades/{seat}/", STAFF),
    ("get", "/c/houses/grades/scheme/", INSTRUCTOR),
    ("post", "/c/houses/grades/scheme/preview/", INSTRUCTOR),
    ("get", "/c/houses/grades/release/", STAFF),
    ("get", "/c/houses/grades/export/", STAFF),
    ("get", "/courses/ml/grades/", STAFF),
    ("get", "/courses/ml/grades/export/", STAFF),
    ("post", "/c/houses/grades/corrections/{override}/", INSTRUCTOR),
    ("post", "/c/houses/grades/withdraw/", INSTRUCTOR),
]
C = "/competitions/houses"
API = [
    ("get", "/grading/rules", None, MEMBERS | {"outsider"}),
    ("get", f"{C}/grading", None, STAFF),
    ("put", f"{C}/grading", SCHEME, INSTRUCTOR),
    ("post", f"{C}/grading/preview", SCHEME, STAFF),
    ("get", f"{C}/grading/presets", None, STAFF),
    ("get", f"{C}/grading/tolerance", None, STAFF),
    ("get", f"{C}/grade", None, {"student"}),
    ("get", f"{C}/grades", None, STAFF),
    ("get", f"{C}/grades/{{seat}}", None, STAFF),
    ("get", f"{C}/grades/export", None, STAFF),
    ("get", f"{C}/marks", None, STAFF),
    ("patch", f"{C}/marks", {"marks": []}, STAFF),
    ("get", f"{C}/corrections", None, STAFF),
    ("post", f"{C}/corrections", {"kind": "adjustment", "value": 1, "reason": "Why"}, STAFF),
    ("delete", f"{C}/corrections/{{override}}?reason=Why", None, INSTRUCTOR),
    ("get", f"{C}/release", None, STAFF),
    ("post", f"{C}/release", {"despite_doubts": True}, INSTRUCTOR),
    ("get", "/courses/ml/grades", None, STAFF),
    ("get", "/courses/ml/grades/export", None, STAFF),
    ("get", "/courses/ml/grades/unmatched?system=canvas", None, STAFF),
    ("delete", f"{C}/release", None, INSTRUCTOR),
]


@pytest.fixture
def ids(graded, student):
    graded.score(student, 1, 1)
    graded.play("b", 2, 2)
    graded.scheme(*SCHEME["components"])
    set_marks(graded.access(), [NewMark("report", 9, "Only for b", graded.team("b").pk)])
    override = correct(graded.access(), graded.seat("b").pk, "override", 33, "Only for b")
    graded.close()
    release(graded.access(), despite_doubts=True)
    return {"seat": graded.seat("b").pk, "override": override.pk}


@pytest.fixture
def people(outsider, student, ta, instructor):
    return {"outsider": outsider, "student": student, "ta": ta, "instructor": instructor}


def check(reply, role, allowed, path):
    if role in allowed:
        assert reply.status_code < 400, (role, path, reply.content[:500])
    else:
        assert reply.status_code == (404 if role == "outsider" else 403), (role, path)
    assert role in STAFF or b"Only for b" not in reply.content


def test_each_page_as_each_role(ids, people, browse):
    assert len(PAGES) == len(urls.urlpatterns) - 1 + len(urls._for_staff)
    for role, user in people.items():
        client = browse(user)
        for method, path, allowed in PAGES:
            data = {"reason": "Why"} if method == "post" else {}
            check(getattr(client, method)(path.format(**ids), data), role, allowed, path)


def test_each_api_route_as_each_role(ids, people, api):
    views = [
        v for m in (exports, grades, marks, schemes) for v in m.router.path_operations.values()
    ]
    assert len(API) == sum(len(view.operations) for view in views)
    for role, user in people.items():
        client = api(user)
        for method, path, body, allowed in API:
            body = (
                body | {"seat_id": ids["seat"]} if path.endswith("corrections") and body else body
            )
            check(client.request(method.upper(), path.format(**ids), body), role, allowed, path)


def test_only_staff_change_or_download_grades_from_a_page(ids, people, browse, graded):
    page = f"/c/houses/grades/{ids['seat']}/"
    student, ta = browse(people["student"]), browse(people["ta"])
    for path in ("/c/houses/grades/export/", "/courses/ml/grades/export/"):
        assert student.get(path, {"format": "csv"}).status_code == 403
    assert student.post(page, {"action": "marks", "mark.report.team": 40}).status_code == 403
    ta.post(page, {"action": "correct", "kind": "override", "value": 50, "reason": "Why"})
    assert graded.grades()["b"] == 33
    ta.post(page, {"action": "correct", "kind": "adjustment", "value": 1, "reason": "Why"})
    ta.post(page, {"action": "marks", "mark.report.team": 40})
    row = graded.rows()["b"]
    assert (row.entrant.adjustments[0].value, row.entrant.marks["report"].value) == (1, 40)
    assert "Only an instructor" in ta.post("/c/houses/grades/release/").text
    assert graded.rows()["b"].released == 33


def test_a_student_reads_their_grade_and_staff_words_stay_text(graded, browse):
    graded.play("a", 1, 1)
    graded.scheme(REPORT | {"label": "<b>100%</b> %(x)s"})
    correct(graded.access(), graded.seat("a").pk, "adjustment", 2, "<script>x</script>")
    graded.close()
    release(graded.access(), despite_doubts=True)
    student = browse(graded.user("a"))
    text = student.get("/c/houses/grade/").text
    assert "&lt;b&gt;100%&lt;/b&gt; %(x)s" in text
    assert "&lt;script&gt;x" in text
    assert "2 / 40" in student.get("/courses/ml/").text


def test_query_counts_are_equal_for_3_students_and_300(ids, graded, instructor, browse, course):
    client = browse(instructor)
    paths = [path.format(**ids) for method, path, _ in PAGES[1:] if method == "get"]

    def counts():
        found = {}
        for path in [*paths, "/c/houses/grades/export/?format=csv"]:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            found[path] = len(queries)
        return found

    counts()
    few, competition, numbers = counts(), graded.competition, range(300)
    seats = Enrolment.objects.bulk_create(Enrolment(course=course, name=n) for n in numbers)
    teams = Team.objects.bulk_create(
        Team(competition=competition, name=f"t{n}", pseudonym=n) for n in numbers
    )
    Member.objects.bulk_create(
        Member(competition=competition, team=team, enrolment=seat)
        for team, seat in zip(teams, seats, strict=True)
    )
    scored = {
        "status": "scored",
        "size": 1,
        "public_score": 1,
        "shown_score": 1,
        "private_score": 1,
    }
    Submission.objects.bulk_create(
        Submission(competition=competition, team=team, **scored) for team in teams
    )
    refresh_teams(competition)
    counts()
    assert counts() == few
