"""Limits on a request's size, compression, and answers during an outage."""

import errno

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile
from django.db import OperationalError
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import reverse

from accounts.services import tokens
from referee.web.middleware import Compression

MB = 2**20
SUBMIT = "/competitions/any/submissions"
CREATE = "/courses/ml/competitions"


class Unread:
    def read(self, size):
        pytest.fail("The body was read")

    readline = read


def announcing(megabytes):
    return {
        "CONTENT_LENGTH": str(megabytes * MB),
        "CONTENT_TYPE": "multipart/form-data; boundary=x",
        "wsgi.input": Unread(),
    }


@pytest.mark.parametrize(
    ("who", "path", "megabytes", "limit"),
    [
        ("student", SUBMIT, 202, 200),
        ("student", CREATE, 202, 200),
        ("instructor", SUBMIT, 202, 200),
        ("instructor", CREATE, 11_000, 10_240),
    ],
)
def test_a_large_upload_is_refused_unread(request, api, course, who, path, megabytes, limit):
    reply = api(request.getfixturevalue(who)).post(path, **announcing(megabytes))
    assert reply.status_code == 413
    assert reply.json() == {"detail": f"The upload is {megabytes} MB, and the limit is {limit} MB."}


def test_a_page_says_so_too(browse, student):
    reply = browse(student).generic("POST", reverse("account"), **announcing(300))
    assert reply.status_code == 413
    assert "the limit is 200 MB" in reply.text


@pytest.mark.django_db
def test_a_stranger_cannot_send_much(client):
    assert client.generic("POST", f"/api/v1{SUBMIT}", **announcing(2)).status_code == 401
    reply = client.generic("POST", reverse("account"), **announcing(2))
    assert reply["Location"].startswith(reverse("account_login"))


def test_a_body_of_unknown_length_is_refused(api, student):
    assert api(student).post(SUBMIT, headers={"Transfer-Encoding": "chunked"}).status_code == 411


def test_a_disk_with_no_room_for_an_upload_is_named(api, student, monkeypatch):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(TemporaryUploadedFile, "write", fail)
    reply = api(student).post(SUBMIT, data={"file": SimpleUploadedFile("a.csv", bytes(3 * MB))})
    assert reply.status_code == 503
    assert "no attempt was used" in reply.json()["detail"]


@pytest.mark.parametrize("size", [1, 3 * MB])
def test_a_database_outage_asks_for_a_retry(api, student, monkeypatch, size):
    def fail(secret):
        raise OperationalError("connection refused")

    client = api(student)
    monkeypatch.setattr(tokens, "owner_of", fail)
    reply = client.post(SUBMIT, data={"file": SimpleUploadedFile("a.csv", bytes(size))})
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")


@pytest.mark.parametrize(
    ("response", "encoding"),
    [(HttpResponse(bytes(9000)), "gzip"), (StreamingHttpResponse([bytes(9000)]), None)],
)
def test_pages_are_compressed_and_downloads_are_not(rf, response, encoding):
    request = rf.get("/", headers={"Accept-Encoding": "gzip"})
    assert Compression(lambda request: response)(request).get("Content-Encoding") == encoding
