from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils import timezone

from competitions.selectors.boards import board_for
from competitions.selectors.situation import situation_of
from competitions.services import assignments, extensions, teams
from competitions.services.selection import select
from review.services.attachments import attach
from tests.support.contest import named


@pytest.fixture
def contest(make_contest):
    return make_contest(max_team_size=2, daily_limit=3)


def join(contest, host, guest):
    invitation = teams.invite(contest.access(host), guest.email.upper())
    return teams.accept(contest.access(guest), invitation.pk)


def put(contest, team, *users):
    rows = [assignments.Assignment(1, user.email, team) for user in users]
    assignments.assign(contest.access(), rows)


def selected(contest):
    return set(contest.competition.submissions.filter(selected=True))


def left(contest, user):
    return situation_of(contest.access(user)).attempts.left


def test_an_invitation_must_be_accepted_by_whom_it_names(contest, student, classmate, browse):
    browse(student).post("/c/houses/team/", {"action": "invite", "email": classmate.email})
    invitation = teams.invitations_of(contest.access(classmate)).get()
    assert contest.access(classmate).team is None
    with pytest.raises(Http404):
        teams.accept(contest.access(student), invitation.pk)
    client = browse(classmate)
    assert "Student invites you" in client.get("/c/houses/team/").text
    client.post(f"/c/houses/team/invitations/{invitation.pk}/", {"accept": ""})
    assert contest.access(classmate).team == contest.access(student).team


def test_a_merged_team_pools_its_work_and_its_attempts(contest, student, classmate):
    contest.score(student, 2)
    contest.score(classmate, 1)
    team = join(contest, student, classmate)
    rows = board_for(contest.access(), "public").ranked
    assert [(row.team_id, row.score, row.entries) for row in rows] == [(team.pk, 1, 2)]
    assert left(contest, classmate) == 1


def test_teams_that_have_used_too_much_cannot_merge(contest, student, classmate):
    for user in (student, classmate) * 2:
        contest.score(user)
    with pytest.raises(ValidationError, match=r"used 4 attempts.*only 3"):
        join(contest, student, classmate)


def test_teams_that_have_used_exactly_the_allowance_can_merge(contest, student, classmate):
    for user in (student, classmate, student):
        contest.score(user)
    assert join(contest, student, classmate).submissions.count() == 3


def test_a_later_team_deadline_does_not_outlast_the_deadline(contest, student, classmate):
    contest.change(team_deadline=contest.competition.closes_at)
    contest.close()
    with pytest.raises(PermissionDenied, match="locked"):
        join(contest, student, classmate)


def test_leaving_never_refreshes_the_limit(contest, student, classmate):
    join(contest, student, classmate)
    contest.score(student)
    contest.score(student)
    teams.leave(contest.access(classmate))
    assert (left(contest, student), left(contest, classmate)) == (1, 1)


def test_the_size_limit_and_the_team_deadline_hold(contest, student, classmate, enrol):
    join(contest, student, classmate)
    with pytest.raises(ValidationError, match="too large"):
        join(contest, student, enrol("third@example.org"))
    contest.change(team_deadline=timezone.now() - timedelta(seconds=1))
    with pytest.raises(PermissionDenied, match="locked"):
        teams.leave(contest.access(classmate))


def test_names_are_unique_whatever_their_case(contest, student, classmate):
    teams.rename(contest.access(student), "Ñandú")
    with pytest.raises(ValidationError, match="Another team"):
        teams.rename(contest.access(classmate), " ñANDÚ ")


def test_staff_assign_teams_from_a_spanish_spreadsheet(contest, student, classmate, ta, browse):
    contest.score(student, 1)
    text = f"Correo;Equipo\r\n{student.email};Cóndor\r\n{classmate.email};Cóndor\r\n"
    browse(ta).post("/c/houses/teams/", {"file": named(text.encode("cp1252"))})
    team = contest.access(classmate).team
    assert (team.name, team.members.count(), team.submissions.count()) == ("Cóndor", 2, 1)
    assert assignments.assign_from_file(contest.access(ta), named(text.encode())) == 0


def test_a_bad_row_is_named_and_nothing_is_assigned(contest, student, ta):
    text = f"email,team\n{student.email},A\nnobody@example.org,A\n"
    with pytest.raises(ValidationError, match="Line 3"):
        assignments.assign_from_file(contest.access(ta), named(text.encode()))
    assert not contest.competition.teams.exists()


def test_staff_give_and_take_back_an_extension(contest, student, ta, browse):
    client, team = browse(ta), contest.score(student).team
    form = {"who": f"team:{team.pk}", "closes_at": "2100-01-01T10:00", "reason": "Ill"}
    form |= {"extra_attempts": 0, "extra_daily": 2}
    reply = client.post("/c/houses/extensions/", form, follow=True)
    assert "the reveal waits until 1 Jan 2100, 10:00 (Santiago)" in reply.text
    assert left(contest, student) == 4
    client.post(f"/c/houses/extensions/{team.extensions.get().pk}/revoke/")
    assert (left(contest, student), contest.competition.extended_until) == (2, None)


def test_accepting_an_invitation_to_ones_own_team_loses_nothing(contest, student, classmate):
    sent = contest.score(student, 1)
    invitation = teams.invite(contest.access(student), classmate.email)
    put(contest, sent.team.name, classmate)
    assert teams.accept(contest.access(classmate), invitation.pk) == sent.team
    assert list(contest.access(classmate).team.submissions.all()) == [sent]
    assert not teams.invitations_of(contest.access(classmate))


def test_a_merger_clears_the_selections_only_if_they_do_not_fit(contest, student, classmate, jobs):
    contest.change(final_selections=1)
    jobs.hold()
    select(contest.access(student), contest.send(student, b"id,y\n1,2\n"), True)
    mine = contest.score(student)
    jobs.run()
    select(contest.access(student), mine, True)
    join(contest, student, classmate)
    assert mine in selected(contest)  # the rejected one held no slot
    teams.leave(contest.access(classmate))
    theirs = contest.score(classmate)
    jobs.run()
    select(contest.access(classmate), theirs, True)
    join(contest, student, classmate)
    assert not {mine, theirs} & selected(contest)


def test_a_merger_counts_late_selections_apart(contest, student, classmate, time_machine):
    contest.change(final_selections=1, late_hours=5)
    select(contest.access(student), on_time := contest.score(student), True)
    time_machine.move_to(contest.competition.closes_at + timedelta(hours=1))
    select(contest.access(student), late := contest.score(student), True)
    put(contest, "Renamed", student, classmate)
    assert selected(contest) == {on_time, late}


@pytest.mark.parametrize("held", ["report", "extension"])
def test_staff_cannot_dissolve_a_team_with_something_to_lose(contest, student, classmate, held):
    team = join(contest, student, classmate)
    if held == "report":
        attach(contest.access(student), [("report", named(b"# Our method", "report.md"))])
    else:
        until = contest.competition.closes_at + timedelta(days=1)
        extensions.grant(contest.access(), team_id=team.pk, closes_at=until, reason="Ill")
    apart = [assignments.Assignment(1, user.email, user.name) for user in (student, classmate)]
    with pytest.raises(ValidationError, match="attached files or an extension"):
        assignments.assign(contest.access(), apart)
