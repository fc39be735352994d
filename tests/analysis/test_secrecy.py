"""Statistics tell a student nothing that the reveal or the Ladder keeps back."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from competitions.services.preparing import MetricChoice
from tests.analysis.support import analyse, entries, noisy
from tests.support.contest import IDS, TRAIN, label, named, solution, table

FITTED = table("id,y", [(i, label(i) + 1) for i in range(1, 61)])
BOARDS = ("public", "private")
PAGES = ["leaderboard/", "submissions/", "analysis/", "analysis/compare/", "analysis/reports/"]
ROUTES = ["leaderboard", "leaderboard.csv", "analysis", "overfitting", "report", "submissions"]


def everything(reader, client, ids):
    """Each reply that has a statistic in it."""
    pairs = [f"a={a}&b={b}" for a, b in zip(ids, [*ids[1:], ids[0]], strict=True)]
    pages = [f"/c/houses/{page}?" for page in PAGES]
    pages += [f"/c/houses/analysis/compare/?{pair}&" for pair in pairs]
    routes = [f"/competitions/houses/{route}?" for route in ROUTES]
    routes += [f"/competitions/houses/comparison?{pair}&" for pair in pairs]
    replies = [reader.get(f"{path}board={board}") for path in pages for board in BOARDS]
    replies += [client.get(f"{path}board={board}") for path in routes for board in BOARDS]
    for pk in ids:
        replies += [reader.get(f"/submissions/{pk}/"), client.get(f"/submissions/{pk}")]
        replies.append(client.get(f"/submissions/{pk}/report"))
    assert {reply.status_code for reply in replies} <= {200, 400, 403, 404}
    return [(r.status_code, re.sub(r"\b\w{64}\b", "", r.text)) for r in replies]


@pytest.fixture
def worlds(contest, student, classmate, api, browse):
    """Plays the same moment twice, with the same ids, and returns what the student saw."""

    def worlds(play, first, second):
        reader, client, seen = browse(student), api(student), []
        reader.get("/c/houses/")
        with time_machine.travel(timezone.now() + timedelta(seconds=1), tick=False):
            for secret in (first, second):
                start = transaction.savepoint()
                for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
                    connection.cursor().execute(statement)
                ids = play(secret)
                analyse()
                seen.append(everything(reader, client, ids))
                transaction.savepoint_rollback(start)
        return seen

    return worlds


def test_private_labels(contest, student, classmate, worlds):
    def play(shift):
        contest.revise(solution=solution(shift))
        evidence = {"train_file": named(FITTED), "complexity": "3"}
        mine = [contest.send(student, noisy(0, 2), **evidence), contest.send(student, noisy(1))]
        return [one.pk for one in [*mine, contest.send(classmate, noisy(2))]]

    first, second = worlds(play, 3, -700)
    assert first == second
    assert any("tied for first" in text for _, text in first)


def test_a_score_that_the_ladder_withholds(contest, student, classmate, worlds):
    contest.revise(metric=MetricChoice("mae", {}, ["rmse"]))
    contest.change(ladder=True)

    def play(size):
        step = contest.send(student, noisy(0))
        evidence = {"train_file": named(FITTED), "complexity": "3"}
        kept = contest.send(student, noisy(0, size)[:-1].ljust(2000), **evidence)
        assert kept.withheld
        return [step.pk, kept.pk, contest.send(classmate, noisy(2)).pk]

    first, second = worlds(play, 1.0001, 30)
    assert first == second
    assert any("The Ladder withheld" in text for _, text in first)


def test_a_withheld_score_that_comes_to_stand_on_the_board(make_contest, student, classmate, api):
    contest = make_contest(ladder=True, late_hours=5)
    step = contest.send(student, noisy(0))
    contest.close()
    late = contest.send(student, noisy(0, 30))
    analyse()
    [row] = api(student).get("/competitions/houses/analysis").json()["late"]
    assert (row["submission_id"], row["score"]) == (late.pk, round(step.public_score, 5))
    assert row["low"] is row["high"] is None
    for user, status in ((student, 400), (classmate, 404)):
        reply = api(user).get("/competitions/houses/comparison", {"a": step.pk, "b": late.pk})
        assert reply.status_code == status


def test_private_statistics_wait_for_the_reveal(contest, student, classmate, ta, outsider, api):
    mine, other = contest.send(student, noisy(0)), contest.send(classmate, noisy(1))
    contest.change(reveal_held=True)
    contest.close()
    analyse()
    paths = [
        "/competitions/houses/analysis?board=private",
        f"/competitions/houses/comparison?board=private&a={mine.pk}&b={other.pk}",
        "/competitions/houses/report",
        f"/submissions/{mine.pk}/report",
    ]

    def statuses(user):
        return {api(user).get(path).status_code for path in paths}

    assert [statuses(user) for user in (student, ta, outsider)] == [{403}, {200}, {404}]
    assert api(student).get("/competitions/houses/overfitting").json()["teams"] is None
    contest.change(reveal_held=False)
    assert statuses(student) == {200}
    assert len(entries(api(student), "private")) == 2
    assert api(classmate).get(paths[-1]).status_code == 404


def test_rows_are_the_instructors_until_the_solution_is_published(
    contest, student, ta, instructor, api, browse
):
    mine = contest.send(student, noisy(0))
    contest.close()

    def rows(user):
        points = api(user).get(f"/submissions/{mine.pk}/report").json()["observed_and_predicted"]
        hardest = api(user).get("/competitions/houses/report").json()["hardest_rows"]
        page = browse(user).get("/c/houses/analysis/reports/").text
        assert ("Predicted against observed" in page) == ("hardest" in page) == bool(hardest)
        return points and sorted(observed for observed, _ in points), hardest and len(hardest)

    private = (sorted(label(i) for i in IDS if i % 2), 20)
    assert [rows(user) for user in (student, ta, instructor)] == [(None, None)] * 2 + [private]
    contest.change(solution_published=True)
    assert rows(student) == private


def test_practice_uploads_get_no_private_statistics(contest, student, api):
    final = contest.send(student, noisy(0))
    contest.close()
    practice = contest.send(student, noisy(1), train_file=named(TRAIN))
    client, pair = api(student), {"a": final.pk, "b": practice.pk}
    assert client.get(f"/submissions/{practice.pk}/report").status_code == 403
    assert client.get("/competitions/houses/comparison", pair).status_code == 200
    assert (
        client.get("/competitions/houses/comparison", pair | {"board": "private"}).status_code
        == 400
    )
    fit = client.get("/competitions/houses/overfitting").json()["submissions"][1]
    assert (fit["private_score"], fit["gap"]["board"]) == (None, "public")


def test_pseudonyms_hold(make_contest, student, classmate, api, browse):
    contest = make_contest(pseudonyms=True)
    ids = [
        contest.send(user, noisy(n), message=f"by {user.name}").pk
        for n, user in enumerate([student, classmate])
    ]
    contest.competition.teams.filter(submissions=ids[1]).update(name="Classmate's team")
    contest.close()
    analyse()
    seen = " ".join(text for _, text in everything(browse(student), api(student), ids))
    assert "Classmate" not in seen
    assert contest.access(classmate).team.pseudonym in seen
