from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.models import User


def run(*words):
    out = StringIO()
    call_command(*words, stdout=out)
    return out.getvalue().splitlines()


def test_a_script_goes_from_adduser_to_an_enrolled_class(db):
    run("adduser", "Teacher@Example.org", "--instructor")
    assert len(run("adduser", "a@example.org", "b@example.org")) == 2
    teacher, b, a = (
        Client(headers={"Authorization": f"Bearer {token}"})
        for token in run("token", "teacher@example.org", "B@example.org", "a@example.org")
    )
    course = {"slug": "ml", "name": "ML", "time_zone": "America/Santiago"}
    assert a.post("/api/v1/courses", course, "application/json").status_code == 403
    assert teacher.post("/api/v1/courses", course, "application/json").status_code == 201
    members = [
        {"email": "a@example.org", "role": "student"},
        {"email": "b@example.org", "role": "ta"},
    ]
    reply = teacher.post("/api/v1/courses/ml/members", {"members": members}, "application/json")
    assert [member["claimed"] for member in reply.json()["members"]] == [True, True]
    assert a.get("/api/v1/me").json()["email"] == "a@example.org"
    assert b.get("/api/v1/courses").json() == {"items": [course | {"role": "ta"}], "count": 1}


def test_the_printed_link_sets_a_password_once(client, db):
    [link] = run("adduser", "a@example.org")
    form = {"name": "Student A", "password": "a long password"}
    assert client.post(link, form).url == "/"
    assert Client().post(link, form | {"password": "another password"}).status_code == 410
    assert User.objects.get().check_password("a long password")


def test_adduser_again_adds_rights_and_takes_none(instructor):
    run("adduser", instructor.email, "--admin")
    instructor.refresh_from_db()
    assert (instructor.is_admin, instructor.is_instructor) == (True, True)


@pytest.mark.parametrize("command", ["adduser", "token"])
def test_one_bad_address_undoes_the_rest(command, outsider):
    first = "new@example.org" if command == "adduser" else outsider.email
    with pytest.raises(CommandError, match="nonsense"):
        run(command, first, "nonsense")
    assert (User.objects.count(), outsider.tokens.count()) == (1, 0)
