from datetime import timedelta

import time_machine
from django.test import Client
from django.utils import timezone

from accounts.models import Letter, User
from accounts.services.users import create_unverified_user
from accounts.sweeps import resend_letters
from courses.services import joining
from courses.services.courses import update_course
from courses.services.members import add_members

NEW = {"name": "New student", "email": "new@example.org", "password": "a long password"}


def sweep_after(**time):
    with time_machine.travel(timezone.now() + timedelta(**time)):
        resend_letters()


def test_a_mailed_invitation_proves_the_address(smtp, teaching, api, client):
    update_course(teaching, name="Minería\nBcc: other@example.org")
    add_members(teaching, [(NEW["email"], "student")])
    teaching.course.enrolments.create(name="No address", student_id="7")
    reply = api(teaching.user).post("/courses/ml/invitations/mail", json={})
    assert reply.json() == {"count": 1}
    subject = smtp.received[0]["Subject"].strip()  # a long one is folded
    assert subject == "Your invitation to Minería Bcc: other@example.org"
    assert smtp.received[0]["Bcc"] is None
    [link] = smtp.links_for(NEW["email"])
    assert client.post(link, NEW).url == "/courses/ml/"
    assert User.objects.get(email=NEW["email"]).email_verified
    assert len(smtp.received) == 1


def test_a_mailed_invitation_proves_no_other_address(smtp, teaching, api, client):
    add_members(teaching, [("own@example.org", "student")])
    api(teaching.user).post("/courses/ml/invitations/mail", json={})
    client.post(smtp.links_for("own@example.org")[0], NEW)
    assert not User.objects.get(email=NEW["email"]).email_verified


def test_confirming_an_address_claims_its_seat(smtp, teaching, client, outsider, browse):
    [seat] = add_members(teaching, [(NEW["email"], "student")])
    joining.set_join_link(teaching, True)
    client.post(joining.join_link(teaching), NEW)
    [link] = smtp.links_for(NEW["email"])
    assert Client().get(link).url.startswith("/sign-in/")
    assert browse(outsider).get(link).status_code == 403
    assert client.get("/courses/ml/announcements/").status_code == 404
    client.get(link)
    assert list(User.objects.get(email=NEW["email"]).enrolments.all()) == [seat]


def test_confirmations_can_be_asked_for_again_but_not_without_end(smtp, db, api, browse):
    user = create_unverified_user(**NEW)
    assert browse(user).post("/account/confirmation/").status_code == 302
    script = api(user)
    assert [script.post("/me/confirmation").status_code for _ in range(3)] == [202, 202, 429]
    key = smtp.links_for(user.email)[0].split("/")[-2]
    assert script.post(f"/link/confirm/{key}").json()["email_verified"]


def test_a_reset_works_once_and_tells_nobody_who_has_an_account(smtp, student, client):
    for email in (student.email, "nobody@example.org"):
        assert client.post("/forgot-password/", {"email": email}).url == "/sign-in/"
    assert len(smtp.received) == 1
    [link] = smtp.links_for(student.email)
    assert client.post(link, NEW).status_code == 302
    assert Client().get(link).status_code == 410
    student.refresh_from_db()
    assert student.check_password(NEW["password"])


def test_mail_outlasts_a_lost_job_and_a_busy_server(smtp, student, client, jobs):
    jobs.hold()
    client.post("/forgot-password/", {"email": student.email})
    jobs.lose()
    jobs.held, smtp.reply = False, "451 Try later"
    sweep_after(minutes=1)
    assert "Try later" in Letter.objects.get().fault
    smtp.reply = "250 OK"
    sweep_after(minutes=5)
    sweep_after(minutes=20)
    assert (len(smtp.received), Letter.objects.count()) == (1, 0)


def test_the_administrator_sees_refused_mail(smtp, student, client, admin, browse):
    smtp.reply = "550 No such user"
    client.post("/forgot-password/", {"email": student.email})
    assert "No such user" in browse(admin).get("/administration/").text
    assert Letter.objects.get().body == ""
    sweep_after(days=8)
    assert not Letter.objects.exists()
