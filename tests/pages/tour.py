"""The demo with something in every corner, and the address of each of its pages."""

import json

from tests.review.samples import MARKDOWN
from tests.support.contest import TRAIN
from tests.support.programs import wait_for

ROLES = ("instructor", "ta", "student")
_SIGN_IN = f"""
from django.test import Client
from accounts.models import User
from accounts.services.tokens import create_token
for role in {ROLES}:
    user, client = User.objects.get(email=role + "@example.org"), Client()
    client.force_login(user)
    print(create_token(user, "tests"), client.session.session_key)
"""
_PAGES = """
import json
from urllib.parse import urlsplit
from accounts.models import User
from accounts.services.links import password_link
from competitions.models import Competition, SourceTable, Submission
from courses.access import open_course
from courses.models import Enrolment
from courses.services import invitations, joining
from tests.support.routes import addresses
mine = Submission.objects.filter(author__email="student@example.org")
values = {
    "course": ["demo"],
    "slug": Competition.objects.values_list("slug", flat=True),
    "submission_id": {one.competition_id: one.pk for one in mine.filter(status="scored")}.values(),
    "team_id": {one.team_id for one in mine},
    "seat_id": [mine[0].author_id],
    "user_id": [mine[0].author.user_id],
    "table_id": [SourceTable.objects.latest("pk").pk],
}
pages = [path for _, path in addresses(values, ids=[1]) if path.endswith("/")]
pages += [f"/submissions/{one.pk}/" for one in mine.filter(status="rejected")]
teaching = open_course(User.objects.get(email="instructor@example.org"), "demo")
links = [
    joining.join_link(teaching),
    invitations.link_to(Enrolment.objects.get(email="unclaimed@example.org")),
    password_link(User.objects.get(email="simulated1@example.org")),
]
print(json.dumps(pages + [urlsplit(link).path for link in links]))
"""


def ask(person, method, path, **request):
    reply = person.api.request(method, path, **request)
    assert reply.is_success, reply.text
    return reply.json()


def send(person, slug, name, content, **fields):
    path = f"/competitions/{slug}/submissions"
    sent = ask(person, "POST", path, files={"file": (name, content)}, data=fields)
    return person.result(sent["id"])


def set_up(site):
    """Returns the people by role, and the paths of the pages."""
    site.manage("migrate")
    site.manage("demo")
    site.serve()
    lines = site.python(_SIGN_IN).splitlines()
    people = {
        role: site.person(f"{role}@example.org", line)
        for role, line in zip(ROLES, lines, strict=True)
    }
    teacher, _, student = people.values()
    ask(teacher, "POST", "/courses/demo/join-link")
    unclaimed = {"members": [{"email": "unclaimed@example.org"}]}
    ask(teacher, "POST", "/courses/demo/members", json=unclaimed)
    _play_with_code(teacher, student)
    _play_with_files(teacher, student)
    for path in ("digits/similarity", "digits/analysis", "diabetes/analysis", "diabetes/report"):
        wait_for(lambda: ask(teacher, "GET", f"/competitions/{path}")["status"] == "ready")  # noqa: B023
    ask(teacher, "POST", "/competitions/diabetes/release", json={"despite_doubts": True})
    pages = json.loads(site.python(_PAGES))
    return people, [path for path in pages if not path.startswith("/api/")]


def _play_with_code(teacher, student):
    example = {"example": "three_fits", "slug": "fits", "published": True}
    ask(teacher, "POST", "/courses/demo/examples", json=example)
    if not ask(teacher, "GET", "/competitions/fits/environment")["available"]:
        return
    ask(teacher, "PATCH", "/competitions/fits", json={"kind": "code"})
    starter = student.api.get("/competitions/fits/starters/starter.py").content
    lab = f"/submissions/{send(student, 'fits', 'starter.py', starter)['id']}/lab"
    ask(student, "POST", lab, json={"fits": 5})
    wait_for(lambda: ask(student, "GET", lab)["status"] == "done")


def _play_with_files(teacher, student):
    """A rejected file, a classmate's file with fold scores, and a report."""
    send(student, "digits", "train.csv", TRAIN)
    entries = ask(teacher, "GET", "/competitions/digits/submissions")["items"]
    theirs = next(one for one in entries if one["team_id"] and one["status"] == "scored")
    copy = teacher.api.get(f"/submissions/{theirs['id']}/file").content
    folds = {"train_scores": ".90,.92,.91,.93,.92", "validation_scores": ".80,.82,.81,.79,.83"}
    send(student, "digits", "submission.csv", copy, **folds)
    report = {"files": {"file": ("report.md", MARKDOWN)}, "data": {"kind": "report"}}
    ask(student, "POST", "/competitions/digits/attachments", **report)
