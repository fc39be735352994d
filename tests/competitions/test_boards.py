"""The rules of the game: who stands where."""

import csv

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from competitions.selectors.boards import board_for
from competitions.services import review, teams
from competitions.services.selection import select


def ranking(contest, name="public", user=None):
    return [(row.team_id, row.score) for row in board_for(contest.access(user), name).ranked]


def test_the_public_board_has_each_teams_best(contest, student, classmate):
    for score in (3, 1, 4):
        mine = contest.score(student, score)
    theirs = contest.score(classmate, 2)
    assert ranking(contest) == [(mine.team_id, 1), (theirs.team_id, 2)]


def test_a_metric_that_rises_ranks_the_highest_first(make_contest, student, classmate):
    contest = make_contest(metric="r2")
    worse, better = contest.score(student, 9, 9), contest.score(classmate, 1, 1)
    for name in ("public", "private"):
        assert [team for team, _ in ranking(contest, name)] == [better.team_id, worse.team_id]


def test_a_metric_that_rises_decides_the_best_the_finals_and_the_moves(
    make_contest, student, classmate
):
    contest = make_contest(metric="r2")
    sent = [contest.score(student, *errors) for errors in [(1, 7), (2, 5), (9, 1)]]
    theirs = contest.score(classmate, 3, 3)
    public, private = (board_for(contest.access(), name).ranked for name in ("public", "private"))
    assert [row.submission_id for row in public] == [sent[0].pk, theirs.pk]
    assert [(row.submission_id, row.move) for row in private] == [(theirs.pk, 1), (sent[1].pk, -1)]


def test_the_earlier_submission_wins_a_tie(contest, student, classmate):
    contest.score(classmate, 5, 5)
    first, second = contest.score(student, 1, 1), contest.score(classmate, 1, 1)
    contest.score(student, 1, 1)
    for name in ("public", "private"):
        assert ranking(contest, name) == [(first.team_id, 1), (second.team_id, 1)]


def test_ranks_use_unrounded_scores(make_contest, student, classmate):
    contest = make_contest(decimals=1)
    worse, better = contest.score(student, 1.04), contest.score(classmate, 1.03)
    assert ranking(contest, user=student) == [(better.team_id, 1.0), (worse.team_id, 1.0)]
    assert ranking(contest)[0][1] == pytest.approx(1.03)


def test_only_teams_scored_entries_take_a_rank(contest, student, classmate, ta, jobs):
    contest.baseline("Perfect")
    contest.score(ta)
    contest.send(classmate, b"id,y\n1,2\n")
    mine = contest.score(student, 1)
    jobs.hold()
    contest.score(classmate)
    rows = board_for(contest.access(student), "public").rows
    assert [(row.rank, row.label) for row in rows] == [
        (None, "Perfect"),
        (1, mine.team.name),
        (None, "Constant"),
    ]


def test_empty_slots_take_the_best_public_scores(contest, student):
    for scores in [(1, 7), (2, 5), (3, 1)]:
        last = contest.score(student, *scores)
    assert ranking(contest, "private") == [(last.team_id, 5)]


def test_a_selection_takes_a_slot_and_the_best_private_counts(contest, student):
    sent = [contest.score(student, *scores) for scores in [(1, 7), (2, 1), (3, 8), (4, 6)]]
    select(contest.access(student), sent[2], True)
    assert ranking(contest, "private")[0][1] == 7
    select(contest.access(student), sent[3], True)
    assert ranking(contest, "private")[0][1] == 6
    with pytest.raises(ValidationError, match="slots are taken"):
        select(contest.access(student), sent[1], True)


def test_selections_lock_at_the_deadline(contest, student):
    sent = contest.score(student, 1)
    contest.close()
    with pytest.raises(PermissionDenied, match="locked"):
        select(contest.access(student), sent, True)


def test_the_private_board_shows_each_move(contest, student, classmate):
    contest.score(student, 1, 5)
    contest.score(classmate, 2, 3)
    contest.close()
    rows = board_for(contest.access(student), "private").ranked
    assert [(row.score, row.move) for row in rows] == [(3, 1), (5, -1)]


def test_invalidating_is_reversible_and_on_record(contest, course, student, ta):
    contest.score(student, 2)
    best = contest.score(student, 1)
    with pytest.raises(ValidationError):
        review.set_valid(contest.access(ta), best, False, " ")
    with pytest.raises(PermissionDenied):
        review.set_valid(contest.access(student), best, False, "mine")
    review.set_valid(contest.access(ta), best, False, "Used outside labels")
    assert ranking(contest, user=student) == [(best.team_id, 2)]
    event = course.events.latest("id")
    assert (event.actor, event.reason) == (ta, "Used outside labels")
    review.set_valid(contest.access(ta), best, True)
    assert ranking(contest, user=student) == [(best.team_id, 1)]


def test_a_disqualified_team_leaves_the_board_and_comes_back(contest, student, ta):
    team_id = contest.score(student, 1).team_id
    review.set_disqualified(contest.access(ta), team_id, True, "Copied")
    assert ranking(contest) == []
    with pytest.raises(PermissionDenied, match="disqualified"):
        contest.score(student)
    review.set_disqualified(contest.access(ta), team_id, False)
    assert ranking(contest) == [(team_id, 1)]


def test_the_page_is_never_stale_and_never_crosses_roles(contest, student, ta, browse):
    mine, staff = browse(student), browse(ta)
    page = "/c/houses/leaderboard/"
    contest.score(student, 2.5)
    assert "Student" in staff.get(page).text.partition("<tbody>")[2]
    assert "Student" not in mine.get(page).text.partition("<tbody>")[2]
    contest.score(student, 1.5)
    assert "1.50000" in mine.get(page).text
    teams.rename(contest.access(student), "<b>Ñandú</b>")
    assert "&lt;b&gt;Ñandú&lt;/b&gt;" in mine.get(page, {"q": "nandu"}).text
    assert "No team matches" in mine.get(page, {"q": "condor"}).text
    assert staff.get(page, {"board": "private"}).status_code == 200
    assert mine.get(page, {"board": "private"}).status_code == 403


def test_ones_own_row_is_in_view_on_any_page(contest, student, enrol, browse, monkeypatch):
    client = browse(student)
    contest.score(student, 99)

    def load():
        client.get("/c/houses/leaderboard/")
        with CaptureQueriesContext(connection) as queries:
            return client.get("/c/houses/leaderboard/").text, len(queries)

    _, few = load()
    for number in range(51):
        contest.score(enrol(f"{number}@example.org"), number / 10)
    text, many = load()
    assert "99.00000" in text
    assert "page=2#team-" in text
    assert many == few


def test_the_irreducible_error_is_drawn_where_it_falls(make_contest, student, classmate, browse):
    contest = make_contest(irreducible_error=1.5)
    contest.score(student, 1)
    contest.score(classmate, 2)
    text = browse(student).get("/c/houses/leaderboard/").text
    assert text.index(">1.00000<") < text.index("Irreducible error") < text.index(">2.00000<")


def test_the_csv_has_kaggles_columns_and_names_only_for_staff(contest, student, ta, browse):
    contest.score(student, 1)
    teams.rename(contest.access(student), "=1+1")
    staff, mine = (
        next(csv.DictReader(reply.content.decode("utf-8-sig").splitlines()))
        for reply in (browse(one).get("/c/houses/leaderboard.csv") for one in (ta, student))
    )
    assert ",".join(staff) == (
        "Rank,TeamId,TeamName,LastSubmissionDate,Score,SubmissionCount,TeamMemberUserNames"
    )
    assert (staff["TeamName"], staff["TeamMemberUserNames"]) == ("'=1+1", student.email)
    assert mine["TeamMemberUserNames"] == ""
