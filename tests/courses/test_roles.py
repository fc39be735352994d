"""Every route of accounts and courses, as every role."""

import re

import pytest
from django.db import transaction
from django.test import Client

from accounts.urls import urlpatterns as account_routes
from courses.services.announcements import save_announcement
from courses.urls import urlpatterns as course_routes
from referee.api import api as root

INSTRUCTOR, ADMIN = {"instructor"}, {"admin"}
STAFF = {"instructor", "ta"}
MEMBERS = STAFF | {"student"}
ANYONE = MEMBERS | {"outsider", "admin"}
CREATORS = INSTRUCTOR | ADMIN
C, SEAT, USER = "/courses/ml", "{seat}", "{user}"
POST = "/announcements/{post}"

PAGES = [
    ("get", "/account/", {}, ANYONE),
    ("post", "/account/", {"name": "New name"}, ANYONE),
    ("post", "/account/password/", {}, ANYONE),
    ("post", "/account/tokens/", {"name": "laptop"}, ANYONE),
    ("post", "/account/tokens/{token}/revoke/", {}, {"student"}),
    ("get", "/account/export/", {}, ANYONE),
    ("get", "/administration/", {}, ADMIN),
    ("post", "/administration/", {"email": "new@example.org"}, ADMIN),
    ("get", f"/administration/{USER}/", {}, ADMIN),
    ("post", f"/administration/{USER}/", {"is_admin": "on"}, ADMIN),
    ("post", f"/administration/{USER}/address/", {"email": "other@example.org"}, ADMIN),
    ("post", f"/administration/{USER}/password/", {}, ADMIN),
    ("get", f"/administration/{USER}/export/", {}, ADMIN),
    ("get", f"/administration/{USER}/erase/", {}, ADMIN),
    ("post", f"/administration/{USER}/erase/", {"confirm": "classmate@example.org"}, ADMIN),
    ("get", "/new-course/", {}, CREATORS),
    ("post", "/new-course/", {"name": "Another", "time_zone": "UTC"}, CREATORS),
    ("get", f"{C}/settings/", {}, INSTRUCTOR),
    ("post", f"{C}/settings/", {"name": "Renamed", "time_zone": "UTC"}, INSTRUCTOR),
    ("get", f"{C}/delete/", {}, INSTRUCTOR),
    ("post", f"{C}/delete/", {"confirm": "ml"}, INSTRUCTOR),
    ("get", f"{C}/record/", {}, STAFF),
    ("get", f"{C}/record/{{event}}/", {}, STAFF),
    ("get", f"{C}/people/", {}, STAFF),
    ("post", f"{C}/people/", {"emails": "new@example.org", "role": "ta"}, INSTRUCTOR),
    ("post", f"{C}/people/change/", {"action": "approve", "seats": SEAT}, STAFF),
    ("post", f"{C}/people/change/", {"action": "decline", "seats": SEAT}, STAFF),
    ("post", f"{C}/people/change/", {"action": "drop", "seats": SEAT}, INSTRUCTOR),
    ("post", f"{C}/people/change/", {"action": "restore", "seats": SEAT}, INSTRUCTOR),
    ("post", f"{C}/people/change/", {"action": "mail_all"}, INSTRUCTOR),
    ("post", f"{C}/people/join-link/", {}, INSTRUCTOR),
    ("get", f"{C}/people/invitations.csv", {}, INSTRUCTOR),
    ("get", f"{C}/people/roster/", {}, INSTRUCTOR),
    ("post", f"{C}/people/roster/", {"text": "new@example.org"}, INSTRUCTOR),
    ("post", f"{C}/people/roster/apply/", {}, INSTRUCTOR),
    ("get", f"{C}/people/{SEAT}/", {}, INSTRUCTOR),
    ("post", f"{C}/people/{SEAT}/", {"name": "Renamed", "role": "ta"}, INSTRUCTOR),
    ("post", f"{C}/people/{{spare}}/reset/", {}, INSTRUCTOR),
    ("post", f"{C}/people/{SEAT}/merge/", {"spare": "{spare}"}, INSTRUCTOR),
    ("get", f"{C}/people/{SEAT}/export/", {}, INSTRUCTOR),
    ("get", f"{C}/people/{SEAT}/erase/", {}, INSTRUCTOR),
    ("post", f"{C}/people/{SEAT}/erase/", {"confirm": "Classmate"}, INSTRUCTOR),
    ("get", f"{C}/announcements/", {}, MEMBERS),
    ("get", f"{C}/announcements/new/", {}, STAFF),
    ("post", f"{C}/announcements/new/", {"title": "News"}, STAFF),
    ("get", f"{C}{POST}/", {}, STAFF),
    ("post", f"{C}{POST}/", {"title": "News"}, STAFF),
    ("post", f"{C}{POST}/delete/", {}, STAFF),
]
API = [
    ("get", "/me", None, ANYONE),
    ("patch", "/me", {"name": "New name"}, ANYONE),
    ("get", "/me/tokens", None, ANYONE),
    ("post", "/me/tokens", {"name": "laptop"}, ANYONE),
    ("delete", "/me/tokens/{token}", None, {"student"}),
    ("get", "/me/export", None, ANYONE),
    ("get", "/users", None, ADMIN),
    ("post", "/users", {"email": "new@example.org"}, ADMIN),
    ("get", f"/users/{USER}", None, ADMIN),
    ("patch", f"/users/{USER}", {"is_instructor": True}, ADMIN),
    ("put", f"/users/{USER}/address", {"email": "other@example.org"}, ADMIN),
    ("post", f"/users/{USER}/password-link", None, ADMIN),
    ("get", f"/users/{USER}/export", None, ADMIN),
    ("post", f"/users/{USER}/erase", {"confirm": "classmate@example.org"}, ADMIN),
    ("get", "/unsent-mail", None, ADMIN),
    ("get", "/courses", None, ANYONE),
    ("post", "/courses", {"name": "Another", "time_zone": "UTC"}, CREATORS),
    ("get", C, None, MEMBERS),
    ("patch", C, {"name": "Renamed"}, INSTRUCTOR),
    ("delete", f"{C}?confirm=ml", None, INSTRUCTOR),
    ("get", f"{C}/audit", None, STAFF),
    ("get", f"{C}/members", None, STAFF),
    ("post", f"{C}/members", {"members": [{"email": "new@example.org"}]}, INSTRUCTOR),
    ("post", f"{C}/members/drop", {"ids": [1]}, INSTRUCTOR),
    ("post", f"{C}/members/restore", {"ids": [1]}, INSTRUCTOR),
    ("post", f"{C}/members/approve", {"ids": [1]}, STAFF),
    ("post", f"{C}/members/decline", {"ids": [1]}, STAFF),
    ("get", f"{C}/members/{SEAT}", None, STAFF),
    ("patch", f"{C}/members/{SEAT}", {"role": "ta"}, INSTRUCTOR),
    ("post", f"{C}/members/{{spare}}/reset", None, INSTRUCTOR),
    ("post", f"{C}/members/{SEAT}/merge", {"spare_id": "{spare}"}, INSTRUCTOR),
    ("get", f"{C}/members/{SEAT}/export", None, INSTRUCTOR),
    ("post", f"{C}/members/{SEAT}/erase", {"confirm": "Classmate"}, INSTRUCTOR),
    ("post", f"{C}/roster", None, INSTRUCTOR),
    ("get", f"{C}/invitations", None, INSTRUCTOR),
    ("post", f"{C}/invitations/mail", {}, INSTRUCTOR),
    ("get", f"{C}/join-link", None, STAFF),
    ("post", f"{C}/join-link", None, INSTRUCTOR),
    ("delete", f"{C}/join-link", None, INSTRUCTOR),
    ("get", f"{C}/announcements", None, MEMBERS),
    ("post", f"{C}/announcements", {"title": "News"}, STAFF),
    ("put", f"{C}{POST}", {"title": "News"}, STAFF),
    ("delete", f"{C}{POST}", None, STAFF),
]
# Sent with nothing in them, so those who may are told that something is missing.
INCOMPLETE = {f"{C}/people/roster/apply/", f"{C}/roster"}
# These depend on a password or a link, not on a role. Other files test them.
ROLELESS = re.compile(r"/(link/|sign-|forgot-|(account|me)/confirmation|me/password)")


@pytest.fixture
def cast(instructor, ta, student, outsider, admin):
    return {
        user.email.partition("@")[0]: user for user in (instructor, ta, student, outsider, admin)
    }


@pytest.fixture
def fill(settings, teaching, student, classmate, api):
    settings.MAIL_ENABLED = True
    api(student)
    ids = {
        "user": classmate.pk,
        "seat": classmate.enrolments.get().pk,
        "spare": teaching.course.enrolments.create(email="spare@example.org").pk,
        "token": student.tokens.get().pk,
        "post": save_announcement(teaching, None, "Welcome", "").pk,
        "event": teaching.course.events.first().pk,
    }

    def fill(value):
        if isinstance(value, dict):
            return {name: fill(each) for name, each in value.items()}
        return value.format(**ids) if isinstance(value, str) else value

    return fill


def outcomes(routes, clients, send):
    """Yield what is unexpected. Each request is undone before the next."""
    for method, path, body, allowed in routes:
        for role, client in clients.items():
            with transaction.atomic():
                status = send(client, method, path, body).status_code
                transaction.set_rollback(True)
            if role in allowed:
                expected = {400} if path in INCOMPLETE else {200, 201, 202, 204, 302}
            else:
                hidden = "{token}" in path or (path.startswith(C) and role not in MEMBERS)
                expected = {404 if hidden else 403}
            if status not in expected:
                yield method, path, role, status


def test_pages(cast, browse, fill):
    def send(client, method, path, body):
        return getattr(client, method)(fill(path), fill(body))

    clients = {role: browse(user) for role, user in cast.items()}
    assert list(outcomes(PAGES, clients, send)) == []
    for method, path, body, _ in PAGES:
        assert send(Client(), method, path, body).url.startswith("/sign-in/?next=")


def test_api(cast, api, fill):
    def send(client, method, path, body):
        body = {"ids": [fill(SEAT)]} if body == {"ids": [1]} else fill(body)
        return client.request(method.upper(), fill(path), json=body)

    clients = {role: api(user) for role, user in cast.items()}
    assert list(outcomes(API, clients, send)) == []
    for method, path, *_ in API:
        assert Client().generic(method, f"/api/v1{fill(path)}").status_code == 401


def shape(path):
    path = re.sub(r"<slug:course>|\{course\}", "ml", path.partition("?")[0])
    return re.sub(r"<.*?>|\{.*?\}", "*", path)


def test_no_route_is_left_out():
    pages = {
        shape(f"/{route.pattern}{inner.pattern if inner else ''}")
        for route in account_routes + course_routes
        for inner in getattr(route, "url_patterns", [None])
    }
    assert {p for p in pages if not ROLELESS.match(p)} == {shape(row[1]) for row in PAGES}
    operations = {
        (method, shape(path))
        for path, methods in root.get_openapi_schema(path_prefix="")["paths"].items()
        for method, operation in methods.items()
        if operation["operationId"].startswith(("accounts_", "courses_"))
    }
    listed = {(row[0], shape(row[1])) for row in API}
    assert {each for each in operations if not ROLELESS.match(each[1])} == listed
