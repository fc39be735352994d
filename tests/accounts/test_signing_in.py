from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.models import Attempt, User
from accounts.services import links, throttle
from accounts.services.users import create_unverified_user, create_user

PASSWORD = "a long password"


@pytest.fixture
def person(db):
    return create_user("person@example.org", name="Person", password=PASSWORD)


def sign_in(client, email="person@example.org", password=PASSWORD, **more):
    return client.post("/sign-in/", {"email": email, "password": password, **more})


def signed_in(client):
    return client.get("/account/").status_code == 200


def test_signing_in_and_out(client, person):
    assert "is wrong" in sign_in(client, password="a guess").text
    assert sign_in(client, " Person@Example.org ", next="/account/").url == "/account/"
    assert client.get("/sign-out/").status_code == 405
    assert signed_in(client)
    client.post("/sign-out/")
    assert not signed_in(client)


def test_signing_in_never_leads_to_another_site(client, person):
    assert sign_in(client, next="https://elsewhere.example/").url == "/"


def test_guessing_stops_but_not_for_the_owners_browser_nor_for_good(client, person):
    sign_in(client)
    client.post("/sign-out/")
    for _ in range(throttle.TRIES):
        assert "is wrong" in sign_in(Client(), password="a guess").text
    assert "Too many" in sign_in(Client()).text
    assert sign_in(client).status_code == 302
    with time_machine.travel(timezone.now() + timedelta(minutes=throttle.WINDOW_MINUTES + 1)):
        assert sign_in(Client()).status_code == 302


def test_a_classroom_behind_one_address_is_never_locked_out(client, person):
    typos = [Attempt(bucket=str(n), network_address="127.0.0.1") for n in range(1000)]
    Attempt.objects.bulk_create(typos)
    assert "is wrong" in sign_in(client, password="a typo").text
    assert sign_in(client).status_code == 302
    replies = [sign_in(Client(), "other@example.org").text for _ in range(4)]
    assert ["Too many" in reply for reply in replies] == [False, False, False, True]


def test_the_first_administrator_is_created_once(client, db):
    link = links.first_admin_link()
    form = {"email": "first@example.org", "name": "First", "password": PASSWORD}
    assert client.post(link[:-3] + "/", form).status_code == 410
    assert "too common" in client.post(link, form | {"password": "password"}).text
    assert not User.objects.exists()
    assert client.post(link, form).status_code == 302
    assert client.get("/administration/").status_code == 200
    assert Client().post(link, form | {"email": "second@example.org"}).status_code == 410
    assert links.first_admin_link() is None


def test_changing_the_password_signs_other_browsers_out(person, browse, api):
    here, there = browse(person), browse(person)
    change = {"current": "a guess", "password": "a newer password"}
    assert "not your current" in here.post("/account/password/", change).text
    assert api(person).post("/me/password", json=change).status_code == 400
    here.post("/account/password/", change | {"current": PASSWORD})
    assert (signed_in(here), signed_in(there)) == (True, False)
    back = {"current": "a newer password", "password": PASSWORD}
    assert api(person).post("/me/password", json=back).status_code == 204
    assert sign_in(Client()).status_code == 302


def test_the_administrator_resets_a_password_without_mail(client, person, admin, api):
    assert "sends no mail" in client.get("/forgot-password/").text
    link = api(admin).post(f"/users/{person.pk}/password-link").json()["link"]
    with time_machine.travel(timezone.now() + timedelta(days=15)):
        assert client.get(link).status_code == 410
    client.post(link, {"name": "Person", "password": "a newer password"})
    assert signed_in(client)
    assert "is wrong" in sign_in(Client()).text


def test_a_blocked_account_has_no_way_in(person, admin, api, browse):
    browser, script, link = browse(person), api(person), links.password_link(person)
    api(admin).patch(f"/users/{person.pk}", json={"is_active": False})
    assert not signed_in(browser)
    assert script.get("/me").status_code == 401
    assert Client().get(link).status_code == 410
    assert "is wrong" in sign_in(Client()).text


def test_administrators_cannot_shut_themselves_out(admin, api):
    assert api(admin).patch(f"/users/{admin.pk}", json={"is_admin": False}).status_code == 400


def test_typing_an_address_first_does_not_inherit_its_rights(admin, api, browse):
    early = create_unverified_user("teacher@example.org", "Early", PASSWORD)
    browser, script = browse(early), api(early)
    api(admin).post("/users", json={"email": early.email, "is_instructor": True})
    assert not signed_in(browser)
    assert script.get("/me").status_code == 401
    assert "is wrong" in sign_in(Client(), early.email).text
