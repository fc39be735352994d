"""A fixed cast: one course, and one person for each way of standing to it."""

import json as jsonlib

import pytest
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from accounts.services.tokens import create_token
from accounts.services.users import create_user
from courses.access import Access
from courses.services.courses import create_course
from courses.services.members import add_members


def _person(email, **flags):
    return create_user(email, name=email.partition("@")[0].capitalize(), **flags)


@pytest.fixture
def instructor(db):
    return _person("instructor@example.org", instructor=True)


@pytest.fixture
def course(instructor):
    return create_course(instructor, "ml", "Machine Learning", "America/Santiago").course


@pytest.fixture
def teaching(course, instructor):
    """The instructor's Access to the course."""
    return Access(instructor, course.enrolments.get(user=instructor), course)


@pytest.fixture
def enrol(teaching):
    def enrol(email, role="student"):
        user = _person(email)
        add_members(teaching, [(email, role)])
        return user

    return enrol


@pytest.fixture
def ta(enrol):
    return enrol("ta@example.org", "ta")


@pytest.fixture
def student(enrol):
    return enrol("student@example.org")


@pytest.fixture
def classmate(enrol):
    return enrol("classmate@example.org")


@pytest.fixture
def outsider(db):
    return _person("outsider@example.org")


@pytest.fixture
def admin(db):
    return _person("admin@example.org", admin=True)


@pytest.fixture
def browse():
    def browse(user):
        client = Client()
        client.force_login(user)
        return client

    return browse


class ApiClient:
    """Takes paths under /api/v1, and `json=` or `data=` (multipart; for GET, the query)."""

    def __init__(self, user):
        self.token = create_token(user, "tests")
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def request(self, method, path, json=None, data=None, **extra):
        if data is not None:
            body, kind = encode_multipart(BOUNDARY, data), MULTIPART_CONTENT
        else:
            body, kind = "" if json is None else jsonlib.dumps(json), "application/json"
        return self.client.generic(method, f"/api/v1{path}", body, kind, **extra)

    def get(self, path, data=None, **extra):
        return self.client.get(f"/api/v1{path}", data, **extra)

    def post(self, path, **kwargs):
        return self.request("POST", path, **kwargs)

    def put(self, path, **kwargs):
        return self.request("PUT", path, **kwargs)

    def patch(self, path, **kwargs):
        return self.request("PATCH", path, **kwargs)

    def delete(self, path, **kwargs):
        return self.request("DELETE", path, **kwargs)


@pytest.fixture
def api():
    return ApiClient
