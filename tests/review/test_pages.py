from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLPattern, reverse

from competitions.models import Attachment, Member, Submission, Team
from competitions.services import standings
from courses.models import Enrolment
from grading.services.schemes import set_scheme
from review import urls
from tests.review.samples import pdf

REPORT = {"rule": "manual", "label": "Report", "max": 40, "key": "report"}
# Who gets past the door: staff, the team that owns the file, a classmate.
PAGES = {
    "attachments": "STC",
    "write_ups": "STC",
    **dict.fromkeys(["attachment", "attachment_file", "attachment_pdf", "change_attachment"], "ST"),
    **dict.fromkeys(["dashboard", "missing_csv", "desk", "desk_team", "attach_for_team"], "S"),
    **dict.fromkeys(["similarity", "decide_pair"], "S"),
}


def routes(patterns, names=()):
    for one in patterns:
        found = (*names, *one.pattern.converters)
        if isinstance(one, URLPattern):
            yield one.name, found
        else:
            yield from routes(one.url_patterns, found)


@pytest.fixture
def ids(contest, student, classmate, ta, hand_in, api):
    first, second = contest.score(student, 1, 2), contest.score(classmate, 1, 2)
    api(ta).get("/competitions/houses/similarity")
    return {
        "slug": "houses",
        "attachment_id": hand_in(student, "report.pdf", pdf()).pk,
        "team_id": first.team_id,
        "first_id": first.pk,
        "second_id": second.pk,
    }


def test_every_page_as_every_role(ids, ta, student, classmate, outsider, browse, client):
    cast = {"S": browse(ta), "T": browse(student), "C": browse(classmate), "O": browse(outsider)}
    for name, arguments in routes(urls.urlpatterns):
        path = reverse(name, kwargs={argument: ids[argument] for argument in arguments})
        assert client.get(path).url.startswith("/sign-in/")
        for role, visitor in cast.items():
            reply = visitor.get(path)
            if reply.status_code == 405:
                reply = visitor.post(path, {"action": "open"})
            expected = {200, 302} if role in PAGES[name] else {404} if role == "O" else {403, 404}
            assert reply.status_code in expected, (name, role)


def test_the_staff_api_as_every_role(ids, ta, student, outsider, api):
    for user, status in ((ta, 200), (student, 403), (outsider, 404)):
        client = api(user)
        for path in ("similarity", "dashboard", "desk"):
            assert client.get(f"/competitions/houses/{path}").status_code == status
        path = f"/competitions/houses/similarity/{ids['first_id']}/{ids['second_id']}"
        assert client.put(path, json={"state": "open"}).status_code == {200: 204}.get(
            status, status
        )


def test_another_competitions_rows_are_out_of_reach(ids, make_contest, ta, browse):
    make_contest("other")
    for name, arguments in routes(urls.urlpatterns):
        if len(arguments) > 1:
            path = reverse(name, kwargs={one: ids[one] for one in arguments} | {"slug": "other"})
            assert browse(ta).post(path, {"action": "open"}).status_code == 404, name


def test_marking_moves_on_to_the_next_team(ids, contest, ta, browse, api):
    set_scheme(contest.access(), {"components": [REPORT]})
    first, second = contest.competition.teams.order_by("name")
    client, field = browse(ta), "mark.report.team"
    refused = client.post(f"/c/houses/desk/{first.pk}/", {field: "41", "next": ""})
    assert (refused.status_code, field in refused.context["marks_form"].errors) == (200, True)
    saved = client.post(f"/c/houses/desk/{first.pk}/", {field: "35", "next": ""})
    assert saved.url == f"/c/houses/desk/{second.pk}/"
    progress = api(ta).get("/competitions/houses/desk").json()["teams"]
    assert [(one["marks_entered"], one["marks_wanted"]) for one in progress] == [(1, 1), (0, 1)]
    [(pile, _)] = client.get("/c/houses/desk/?only=unmarked").context["rows"]
    assert pile.team_id == second.pk


def test_the_dashboard(contest, student, classmate, enrol, ta, api, browse, course):
    contest.baseline("Easy", 5, 5)
    hard = contest.baseline("Hard", 2, 2)
    contest.score(student, 2, 9)
    contest.score(classmate, 6, 0)
    failing = enrol("failing@example.org")
    for content in (b"id,y\n101,1\n", b"id,y\n102,1\n103,1\n", b"\x00\x01\x02"):
        contest.send(failing, content)
    course.enrolments.create(name="=Unclaimed")
    found = api(ta).get("/competitions/houses/dashboard").json()
    assert {one["name"] for one in found["not_submitted"]} == {"=Unclaimed", "Failing"}
    assert found["baseline"]["name"] == "Easy"
    assert [one["members"] for one in found["below_baseline"]] == [[classmate.email]]
    assert next((one["uploads"], one["teams"]) for one in found["rejections"]) == (2, 1)
    assert sum(period["uploads"] for period in found["activity"]) == 5
    against = api(ta).get("/competitions/houses/dashboard", {"baseline_id": hard.pk}).json()
    assert (against["baseline"]["score"], len(against["below_baseline"])) == (2, 1)
    assert "'=Unclaimed" in browse(ta).get("/c/houses/dashboard/not-submitted.csv").text
    assert "2 of 4" in browse(ta).get("/c/houses/dashboard/").text


def test_activity_counts_days_in_the_courses_zone(contest, student, ta, api):
    # Santiago's clocks went forward at midnight on 7 September 2025, which was 04:00 UTC.
    for day, hour in ((7, 3), (7, 4), (8, 2), (8, 3)):
        sent = contest.score(student, 1, 1)
        moment = datetime(2025, 9, day, hour, 30, tzinfo=UTC)
        Submission.objects.filter(pk=sent.pk).update(received_at=moment)
    periods = api(ta).get("/competitions/houses/dashboard").json()["activity"]
    assert [(one["start"][-2:], one["uploads"]) for one in periods] == [
        ("06", 1),
        ("07", 2),
        ("08", 1),
    ]


def test_queries_do_not_grow_with_the_class(ids, contest, ta, browse, api, hand_in, student):
    set_scheme(contest.access(), {"components": [REPORT]})
    contest.baseline("Easy", 0.5, 0.5)
    client, competition = browse(ta), contest.competition
    pages = ["desk/", f"desk/{ids['team_id']}/", "dashboard/", "similarity/"]

    def counts():
        found = []
        for page in pages * 2:  # the first round fills the boards' cache and runs the check
            with CaptureQueriesContext(connection) as queries:
                assert client.get(f"/c/houses/{page}").status_code == 200
            found.append(len(queries))
        return found[len(pages) :]

    few = counts()
    contest.change(daily_limit=9)
    sent = Submission.objects.filter(pk=contest.score(student, 3, 1).pk).values()[0] | {"id": None}
    file = Attachment.objects.values()[0] | {"id": None}
    numbers = range(300)
    seats = Enrolment.objects.bulk_create(Enrolment(course=competition.course) for _ in numbers)
    teams = Team.objects.bulk_create(
        Team(competition=competition, name=n, pseudonym=n) for n in numbers
    )
    Member.objects.bulk_create(
        Member(competition=competition, team=team, enrolment=seat)
        for team, seat in zip(teams, seats, strict=True)
    )
    Submission.objects.bulk_create(Submission(**sent | {"team_id": team.pk}) for team in teams)
    Attachment.objects.bulk_create(Attachment(**file | {"team_id": team.pk}) for team in teams)
    standings.refresh_teams(contest.competition)
    assert counts() == few
