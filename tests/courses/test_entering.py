"""A seat is claimed only with proof."""

import csv
import io

import pytest
from django.test import Client

from accounts.models import User
from accounts.services.users import create_unverified_user, create_user
from courses.services import invitations, joining, members
from courses.services.courses import create_course

NEW = {"name": "New student", "email": "new@example.org", "password": "a long password"}


def is_in(client):
    return client.get("/courses/ml/announcements/").status_code == 200


def key_of(link):
    return link.split("/")[-2]


@pytest.fixture
def seat(teaching):
    return members.add_members(teaching, [(NEW["email"], "student")])[0]


@pytest.fixture
def join_link(teaching):
    joining.set_join_link(teaching, True)
    return joining.join_link(teaching)


def test_a_downloaded_invitation_works_once_with_no_mail(seat, teaching, browse, client):
    members.update_seat(teaching, seat.pk, {"name": "=1+1"})
    text = browse(teaching.user).get("/courses/ml/people/invitations.csv").content
    [row] = csv.DictReader(io.StringIO(text.decode("utf-8-sig")))
    assert row["Name"] == "'=1+1"
    link = row["Invitation"]
    assert client.get(link).status_code == 200  # as a mail scanner would
    assert client.post(link, NEW).url == "/courses/ml/"
    assert is_in(client)
    assert client.get(link).url == "/courses/ml/"
    assert Client().post(link, NEW | {"email": "next@example.org"}).status_code == 410
    assert not User.objects.get(email=NEW["email"]).email_verified


def test_an_invitation_never_opens_an_account_that_exists(seat, client, admin):
    before = admin.password
    page = client.post(invitations.link_to(seat), NEW | {"email": admin.email})
    assert "already has an account" in page.text
    admin.refresh_from_db()
    assert admin.password == before
    assert client.get("/account/").status_code == 302


def test_nor_one_whose_address_is_unconfirmed(seat, client):
    old = create_unverified_user(NEW["email"], "Old", "the first password")
    twin = client.post(invitations.link_to(seat), NEW | {"password": "the first password"})
    assert "already have an account" in twin.text
    client.post(invitations.link_to(seat), NEW)
    assert client.get("/account/").context["user"] != old
    assert User.objects.get(pk=old.pk).check_password("the first password")


def test_an_instructor_cannot_use_an_invitation_to_reach_another_course(seat, client, admin):
    elsewhere = create_course(admin, "other", "Other", "UTC")
    client.post(invitations.link_to(seat), NEW)
    [waiting] = members.add_members(elsewhere, [(NEW["email"], "instructor")])
    assert waiting.user is None


@pytest.mark.parametrize("change", ["reset", "drop", "role", "email"])
def test_an_invitation_ends_when_its_seat_changes(change, seat, teaching, client):
    link = invitations.link_to(seat)
    if change == "reset":
        members.reset_seat(teaching, seat.pk)
    elif change == "drop":
        members.set_enrolled(teaching, [seat.pk], False)
    else:
        value = {"role": "ta", "email": "other@example.org"}[change]
        members.update_seat(teaching, seat.pk, {change: value})
    assert client.get(link).status_code == 410


def test_an_existing_account_accepts_by_signing_in(seat, outsider, ta, browse, api):
    link = invitations.link_to(seat)
    assert api(ta).post(f"/link/invitation/{key_of(link)}").status_code == 400
    browser = browse(outsider)
    assert "That is me" in browser.get(link).text
    assert not is_in(browser)
    browser.post(link)
    assert is_in(browser)


def test_freeing_a_seat_shuts_out_whoever_took_it(seat, teaching, client):
    client.post(invitations.link_to(seat), NEW)
    seat = members.reset_seat(teaching, seat.pk)
    assert not is_in(client)
    assert Client().get(invitations.link_to(seat)).status_code == 200


def test_a_verified_address_claims_its_seats_even_by_canvas_login(seat, course):
    canvas = course.enrolments.create(lms_id="9", lms_login="Login@Example.org")
    assert create_user(NEW["email"]).enrolments.get() == seat
    assert create_user("login@example.org").enrolments.get() == canvas


def test_the_join_link_only_files_a_request(join_link, client, ta, browse, course):
    assert "Your request is with" in client.post(join_link, NEW, follow=True).text
    client.post(join_link)
    assert not is_in(client)
    request = joining.requests_in(course).get()
    browse(ta).post("/courses/ml/people/change/", {"action": "approve", "seats": request.pk})
    assert is_in(client)


def test_approving_all_leaves_requests_that_came_after_the_page(join_link, teaching, browse):
    for number in range(3):
        joining.ask_to_join(key_of(join_link), create_user(f"{number}@example.org"))
    browser = browse(teaching.user)
    newest = browser.get("/courses/ml/people/?show=requested").context["newest"]
    late = joining.ask_to_join(key_of(join_link), create_user("late@example.org"))
    browser.post("/courses/ml/people/change/", {"action": "approve_all", "up_to": newest})
    assert list(joining.requests_in(teaching.course)) == [late]
    assert joining.decline(teaching, [late.pk]) == 1
    assert not late.user.enrolments.exists()


def test_typing_someones_email_claims_nothing(seat, join_link, teaching, client):
    client.post(join_link, NEW)
    request = joining.requests_in(teaching.course).get()
    assert joining.approve(teaching, [request.pk]) == (0, [request])
    members.add_members(teaching, [(NEW["email"], "ta")])
    seat.refresh_from_db()
    assert seat.user is None
    assert not is_in(client)


def test_a_revoked_link_stops_and_a_dropped_student_stays_out(join_link, teaching, student, api):
    members.set_enrolled(teaching, [student.enrolments.get().pk], False)
    assert api(student).post(f"/link/join/{key_of(join_link)}").status_code == 403
    assert api(student).get("/courses/ml").status_code == 404
    api(teaching.user).delete("/courses/ml/join-link")
    assert Client().get(join_link).status_code == 410
