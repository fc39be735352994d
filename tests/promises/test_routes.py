"""Every route that belongs to a course, tried by people who must not get in."""

import pytest
from django.test import Client

from tests.support.routes import addresses, body_of

SCOPES = ("<slug>", ":slug>", "<course>", ":course>", "submission_id>")
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


@pytest.fixture
def paths(contest, student, classmate):
    """The classmate has played, under a name that must not get out."""
    theirs = contest.score(classmate, 1.25, 2.5, message="my secret note")
    values = {"slug": ["houses"], "course": ["ml"], "submission_id": [theirs.pk]}
    found = addresses(values | {"team_id": [theirs.team_id]}, ids=[1])
    return [path for pattern, path in found if any(scope in pattern for scope in SCOPES)]


@pytest.fixture
def visit(browse, api):
    def visit(user, paths, methods=METHODS):
        pages, calls = (browse(user), api(user).client) if user else (Client(), Client())
        return {
            (method, path): (calls if path.startswith("/api/") else pages).generic(method, path)
            for path in paths
            for method in methods[: 5 if path.startswith("/api/") else 2]
        }

    return visit


def test_a_visitor_must_sign_in(paths, visit):
    for name, reply in visit(None, paths).items():
        sent_to_sign_in = reply.get("Location", "").startswith("/sign-in/")
        assert sent_to_sign_in or reply.status_code in (401, 404, 405), name


def test_an_outsider_finds_nothing(paths, visit, outsider):
    for name, reply in visit(outsider, paths).items():
        # A request with no body may be refused for that, before anything is looked up.
        expected = (404, 405) if name[0] == "GET" else (400, 404, 405, 422)
        assert reply.status_code in expected or b"Field required" in reply.content, name


def test_a_student_learns_nothing_of_a_classmate(contest, paths, visit, student, classmate):
    contest.change(pseudonyms=True)
    team = contest.access(classmate).team
    contest.score(student, 3, 3)
    contest.close()
    for name, reply in visit(student, paths, ["GET"]).items():
        assert reply.status_code < 500, name
        text = body_of(reply).decode(errors="replace")
        for secret in (classmate.email, ">Classmate<", team.name, "my secret note"):
            assert secret not in text, name


@pytest.mark.parametrize("role", ["ta", "instructor"])
def test_every_page_opens_for_staff(paths, visit, request, role):
    replies = visit(request.getfixturevalue(role), paths, ["GET"])
    assert [name for name, reply in replies.items() if reply.status_code >= 500] == []
    assert replies["GET", "/c/houses/review/"].status_code == 200
    allowed = 200 if role == "instructor" else 403
    for page in ("solution", "manage/", "scoring/", "settings/"):
        assert replies["GET", f"/c/houses/{page}"].status_code == allowed
    for name, reply in replies.items():
        assert role == "instructor" or b",Private" not in body_of(reply), name
