import io
import json
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.conf import settings
from django.core import serializers

from accounts.models import User
from competitions.models import Attachment, Submission
from competitions.services import extensions, teams
from courses.models import Course
from review.services.attachments import attach
from tests.support.contest import named, predictions


def stored():
    return {path.read_bytes() for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()}


def unzipped(reply):
    assert reply.status_code == 200
    archive = ZipFile(io.BytesIO(b"".join(reply.streaming_content)))
    return {name: archive.read(name) for name in archive.namelist()}


def everything():
    rows = (row for model in apps.get_models() for row in model._base_manager.all())
    return serializers.serialize("json", rows)


def hand_in(contest, user, public, private):
    sent = contest.score(user, public, private, message=f"A try by {user.email}")
    attach(contest.access(user), [("report", named(f"By {user.email}".encode(), "report.md"))])
    return sent


def extend(contest, user, days):
    return extensions.grant(
        contest.access(),
        reason="Was ill",
        enrolment_id=contest.access(user).enrolment.pk,
        closes_at=contest.competition.closes_at + timedelta(days=days),
    )


def erase(api, contest, user):
    seat = contest.access(user).enrolment.pk
    path = f"/courses/ml/members/{seat}/erase"
    return api(contest.instructor).post(path, json={"confirm": user.name})


def test_an_export_holds_their_work_and_nothing_hidden(contest, student, classmate, api):
    sent = hand_in(contest, student, 1, 7.25)
    hand_in(contest, classmate, 2, 3)
    extend(contest, student, 1)
    seat = contest.access(student).enrolment.pk
    own = unzipped(api(student).get("/me/export"))
    by_staff = unzipped(api(contest.instructor).get(f"/courses/ml/members/{seat}/export"))
    assert own.keys() - by_staff.keys() == {"account.json"}
    for files in (own, by_staff):
        assert files[f"ml/houses/submissions/{sent.pk}/submission.csv"] == predictions(1, 7.25)
        assert b"By student@example.org" in files.values()
        summary = json.loads(files["ml/houses/competition.json"])
        [entry] = summary["submissions"]
        assert (entry["public_score"], entry["private_score"]) == (1, None)
        assert len(summary["extensions"]) == 1
        text = b"".join(files.values())
        assert b"classmate" not in text
        assert b"Was ill" not in text


def test_after_the_reveal_it_holds_the_private_score(contest, student, browse):
    contest.score(student, 1, 7.25)
    contest.close()
    files = unzipped(browse(student).get("/account/export/"))
    assert (
        json.loads(files["ml/houses/competition.json"])["submissions"][0]["private_score"] == 7.25
    )


def test_erasing_a_student_leaves_no_row_and_no_file(contest, student, classmate, admin, api):
    hand_in(contest, student, 1, 1)
    hand_in(contest, classmate, 2, 2)
    extend(contest, student, 30)
    before = stored()
    reply = api(admin).post(f"/users/{student.pk}/erase", json={"confirm": student.email})
    assert reply.status_code == 204
    assert before - stored() == {predictions(1, 1), b"By student@example.org"}
    assert "student@example.org" not in everything()
    assert contest.competition.extended_until is None
    board = api(classmate).get("/competitions/houses/leaderboard").json()["entries"]
    assert [(row["rank"], row["score"]) for row in board if row["rank"]] == [(1, 2)]


def test_a_shared_team_keeps_its_work_and_its_time(make_contest, student, classmate, api):
    contest = make_contest(max_team_size=2)
    invitation = teams.invite(contest.access(student), classmate.email)
    teams.accept(contest.access(classmate), invitation.pk)
    sent = hand_in(contest, student, 1, 1)
    until = extend(contest, student, 2).closes_at
    before = stored()
    assert erase(api, contest, student).status_code == 204
    assert stored() == before
    assert Submission.objects.get(pk=sent.pk).author is None
    assert Attachment.objects.get().team == contest.access(classmate).team
    assert contest.competition.extensions.get().closes_at == contest.competition.extended_until
    assert contest.competition.extended_until == until
    assert "Was ill" not in serializers.serialize("json", contest.competition.extensions.all())
    assert User.objects.filter(pk=student.pk).exists()
    assert erase(api, contest, classmate).status_code == 204
    assert not contest.competition.teams.exists()


def test_a_wrong_confirmation_erases_nothing(contest, student, api):
    hand_in(contest, student, 1, 1)
    before, seat = stored(), contest.access(student).enrolment.pk
    reply = api(contest.instructor).post(f"/courses/ml/members/{seat}/erase", json={"confirm": "x"})
    assert reply.status_code == 400
    assert (stored(), Attachment.objects.count()) == (before, 1)


@pytest.mark.parametrize(("typed", "gone"), [("ml", True), ("other", False)])
def test_deleting_a_course_takes_every_file(typed, gone, contest, student, classmate, api, browse):
    hand_in(contest, student, 1, 1)
    hand_in(contest, classmate, 1, 1)
    contest.baseline("Linear", 3, 3)
    assert api(contest.instructor).get("/competitions/houses/similarity").json()["pairs"]
    browse(contest.instructor).post("/courses/ml/delete/", {"confirm": typed})
    assert (not Course.objects.exists(), not stored()) == (gone, gone)
    assert User.objects.filter(pk=student.pk).exists()
