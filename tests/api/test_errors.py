"""One shape for every error, and one door for values that cannot be stored."""

import pytest

from tests.support.contest import named


def detail(reply, status):
    assert reply.status_code == status
    assert list(reply.json()) == ["detail"]
    assert isinstance(reply.json()["detail"], str)
    return reply.json()["detail"]


def test_every_layer_answers_with_a_detail(api, client, contest, instructor, student):
    me, houses = api(instructor), "/competitions/houses"
    assert "Bearer" in detail(client.get("/api/v1/me"), 401)
    assert "/api/v1/docs" in detail(me.get("/no/such/route"), 404)
    detail(me.get("/competitions/nowhere"), 404)
    detail(api(student).get(f"{houses}/solution"), 403)
    wrong_method = me.put(houses)
    assert detail(wrong_method, 405)
    assert "PATCH" in wrong_method["Allow"]
    assert detail(me.patch(houses, json={"daily_limit": "x"}), 422).startswith("daily_limit: ")
    assert detail(me.patch(houses, json={"daily_limit": 0}), 400).startswith("daily_limit: ")
    assert detail(me.post(f"{houses}/submissions", data={}), 422) == "file: Field required."
    detail(me.client.patch(f"/api/v1{houses}", "{", "application/json"), 400)
    detail(me.client.generic("POST", f"/api/v1{houses}/files", "x", "multipart/form-data"), 400)
    detail(me.post(f"{houses}/files", data={"file": [named(b"")] * 300}), 400)
    past_the_end = me.get(f"{houses}/data/train.csv", headers={"Range": "bytes=999999-"})
    detail(past_the_end, 416)
    assert past_the_end["Content-Range"].startswith("bytes */")


def test_our_own_fault_too(api, student, monkeypatch):
    monkeypatch.setattr("competitions.api.competitions.competitions_of", lambda user: 1 / 0)
    me = api(student)
    me.client.raise_request_exception = False
    assert "division" not in detail(me.get("/competitions"), 500)


@pytest.mark.parametrize(
    "path", ["/competitions/a%00b", f"/competitions?page={10**30}", f"/submissions/{2**63 - 1}"]
)
def test_unstorable_values_are_refused_at_the_door(api, student, path):
    detail(api(student).get(path), 422)


def test_long_lists_are_paged(api, make_contest, student):
    for slug in "abc":
        make_contest(slug)
    me = api(student)
    pages = [me.get("/competitions", {"page": n, "page_size": 2}).json() for n in (1, 2, 2**53)]
    assert [[one["slug"] for one in page["items"]] for page in pages] == [["c", "b"], ["a"], []]
    assert {page["count"] for page in pages} == {3}
