from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from competitions.models import Attachment
from competitions.services import extensions, teams
from competitions.services.review import set_disqualified
from review import rules
from tests.review.samples import MARKDOWN, SOURCE, pdf
from tests.support.contest import named

PATH = "/competitions/houses/attachments"
HOUR = timedelta(hours=1)


def files_kept():
    return sum(path.is_file() for path in Path(settings.MEDIA_ROOT).rglob("*"))


def test_a_team_attaches_replaces_and_removes(contest, student, api):
    sent, client, before = contest.score(student, 1, 1), api(student), files_kept()
    for content in (b"first", MARKDOWN):
        body = {"kind": "report", "file": named(content, "../report.md"), "submission_id": sent.pk}
        reply = client.post(PATH, data=body)
        assert reply.status_code == 201
    [listed] = client.get(PATH).json()["attachments"]
    assert (listed["name"], listed["submission_id"]) == ("report.md", sent.pk)
    assert files_kept() == before + 1
    download = client.get(f"{PATH}/{listed['id']}/file")
    assert b"".join(download.streaming_content) == MARKDOWN
    assert download["Content-Type"] == "application/octet-stream"
    assert client.delete(f"{PATH}/{listed['id']}").status_code == 204
    assert files_kept() == before


def test_the_page_attaches_all_files_or_none(contest, student, browse):
    client, before = browse(student), files_kept()

    def send(report):
        code = [named(SOURCE, "a.py"), named(SOURCE, "b.py")]
        return client.post(
            "/c/houses/attachments/", {"report": named(report, "r.pdf"), "code": code}
        )

    assert "r.pdf: The file is not a PDF" in send(pdf()[:99]).text
    assert (Attachment.objects.count(), files_kept()) == (0, before)
    assert send(pdf()).status_code == 302
    assert sorted(Attachment.objects.values_list("kind", flat=True)) == ["code", "code", "report"]


def test_limits_and_other_teams_work(contest, student, classmate, hand_in, monkeypatch):
    theirs = contest.score(classmate, 1, 1)
    before = files_kept()
    with pytest.raises(ValidationError, match="scored submissions"):
        hand_in(student, submission_id=theirs.pk)
    with pytest.raises(PermissionDenied, match="own team"):
        hand_in(student, team_id=theirs.team_id)
    with pytest.raises(PermissionDenied, match="limit is 50 MB"):
        hand_in(student, content=bytes(rules.MOST_BYTES + 1))
    assert files_kept() == before
    monkeypatch.setattr(rules, "MOST_FILES", 1)
    hand_in(student)
    hand_in(student)
    with pytest.raises(ValidationError, match="Remove one"):
        hand_in(student, "other.md")


@pytest.mark.parametrize(
    ("own", "late_hours", "extension", "due"),
    [
        (None, 0, 0, 0),
        (None, 5, 0, 5),
        (48, 5, 0, 48),
        (-3, 0, 0, -3),
        (48, 5, 72, 77),
        (48, 0, 9, 48),
    ],
)
def test_the_deadline(own, late_hours, extension, due, contest, student, hand_in, api):
    closes = contest.competition.closes_at
    contest.change(attachments_until=own and closes + own * HOUR, late_hours=late_hours)
    if extension:
        seat = contest.access(student).enrolment.pk
        until = closes + extension * HOUR
        extensions.grant(contest.access(), reason="Ill", enrolment_id=seat, closes_at=until)
    with time_machine.travel(closes + due * HOUR - timedelta(seconds=1), tick=False):
        kept = hand_in(student)
    with time_machine.travel(closes + due * HOUR + timedelta(seconds=1)):
        with pytest.raises(PermissionDenied, match="were due"):
            hand_in(student)
        assert api(student).delete(f"{PATH}/{kept.pk}").status_code == 403


def test_staff_attach_late_and_it_is_recorded(contest, student, ta, browse, course):
    team = contest.score(student, 1, 1).team
    contest.close()
    browse(ta).post(f"/c/houses/desk/{team.pk}/attach/", {"report": named(MARKDOWN, "late.md")})
    assert team.attachments.get().name == "late.md"
    event = course.events.first()
    assert (event.actor, event.action["values"]["name"]) == (ta, "late.md")


def test_attachments_follow_a_merge(contest, student, classmate, hand_in, api):
    contest.change(max_team_size=2)
    hand_in(student)
    hand_in(classmate, "model.py", SOURCE, "code")
    invitation = teams.invite(contest.access(student), classmate.email)
    teams.accept(contest.access(classmate), invitation.pk)
    assert len(api(student).get(PATH).json()["attachments"]) == 2


def test_write_ups_wait_for_the_end_and_for_the_team(contest, student, classmate, ta, hand_in, api):
    contest.score(student, 1, 2)
    path = f"{PATH}/{hand_in(student).pk}"

    def share(user, shared=True):
        return api(user).patch(path, json={"shared": shared}).status_code

    def visible():
        listed = api(classmate).get("/competitions/houses/write-ups").json()["write_ups"]
        assert api(classmate).get(f"{path}/file").status_code == (200 if listed else 404)
        return [(one["rank"], one["score"]) for one in listed]

    assert share(student) == 403
    contest.change(attachments_until=timezone.now() + HOUR)
    contest.close()
    assert share(student) == 403
    contest.change(attachments_until=None)
    assert (share(ta), share(classmate), visible()) == (403, 404, [])
    assert (share(student), visible()) == (200, [(1, 2)])
    team = contest.access(student).team.pk
    set_disqualified(contest.access(), team, True, "Copied")
    assert visible() == []
    set_disqualified(contest.access(), team, False)
    assert (share(classmate, False), share(ta, False), visible()) == (404, 200, [])
    share(student)
    contest.change(closes_at=timezone.now() + HOUR)
    assert visible() == []


def test_a_write_up_keeps_the_pseudonym(contest, student, classmate, hand_in, api, browse):
    contest.change(pseudonyms=True)
    attachment = hand_in(student)
    teams.rename(contest.access(student), "Real name")
    contest.close()
    api(student).patch(f"{PATH}/{attachment.pk}", json={"shared": True})
    pages = ("/c/houses/write-ups/", f"/c/houses/attachments/{attachment.pk}/")
    replies = [
        *map(browse(classmate).get, pages),
        api(classmate).get("/competitions/houses/write-ups"),
    ]
    for reply in replies:
        assert attachment.team.pseudonym in reply.text
        assert "Real name" not in reply.text
        assert student.name not in reply.text
