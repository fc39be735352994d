"""Intervals, ties and ranges of ranks, and when they are computed."""

from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analysis.models import BoardAnalysis, Resampled
from analysis.selectors.estimates import baseline_standard_error
from analysis.sweeps import analyse_changed_boards
from analysis.work import resampling
from competitions.models import Job, Standing, Submission, Team
from competitions.services.baselines import set_baseline
from competitions.services.locking import save
from competitions.services.preparing import MetricChoice
from tests.analysis.support import analyse, entries, noisy
from tests.support.contest import named, solution

ANALYSIS = "/competitions/houses/analysis"


@pytest.fixture
def field(contest, student, classmate, enrol):
    """Two teams of the same skill, and one far behind."""
    teams = ((student, 1), (classmate, 1), (enrol("third@example.org"), 5))
    return [contest.send(user, noisy(n, size)) for n, (user, size) in enumerate(teams)]


@pytest.fixture
def resampled(monkeypatch):
    """How many submissions each bootstrap took."""
    sizes, real = [], resampling.bootstrap
    monkeypatch.setattr(resampling, "bootstrap", lambda *a: sizes.append(len(a[2])) or real(*a))
    return sizes


def test_intervals_ties_and_ranks(field, student, ta, api, browse):
    pending = api(student).get(ANALYSIS).json()
    assert (pending["status"], pending["entries"][0]["low"]) == ("pending", None)
    assert "being computed" in browse(student).get("/c/houses/leaderboard/").text
    analyse()
    found = entries(api(student))
    assert [(e["tied_with_leader"], e["best_rank"], e["worst_rank"]) for e in found] == [
        (True, 1, 2),
        (True, 1, 2),
        (False, 3, 3),
    ]
    first = found[0]
    assert first["low"] < first["score"] < first["high"] == round(first["high"], 5)
    # The mean of 20 uniform errors has a standard error of 1 / sqrt(240).
    assert first["high"] - first["low"] == pytest.approx(2 * 1.96 / 240**0.5, rel=0.3)
    assert "members" not in first
    assert entries(api(ta), "private")[2]["members"] == ["third@example.org"]
    page = browse(student).get("/c/houses/leaderboard/").text
    assert f"{first['low']:.5f} to {first['high']:.5f}" in page
    assert page.count(">tied for first<") == 2


def test_a_new_submission_costs_only_its_own_share(contest, field, student, api, resampled):
    analyse()
    before = entries(api(student))
    contest.send(student, noisy(7, 9))
    assert entries(api(student)) == before  # it is not the team's best
    contest.send(student, noisy(8, 0.1))
    waiting = api(student).get(ANALYSIS).json()
    assert waiting["status"] == "pending"
    assert [(e["low"] is None, e["best_rank"]) for e in waiting["entries"]] == [
        (True, None),
        (False, None),
        (False, None),
    ]
    analyse()
    assert resampled == [4, 4, 1, 1]  # three teams and the constant, on each board
    assert [e["tied_with_leader"] for e in entries(api(student))] == [True, False, False]


def test_batches_give_the_same_figures(field, ta, api, monkeypatch, resampled):
    analyse()
    whole = entries(api(ta))
    Resampled.objects.all().delete()
    BoardAnalysis.objects.all().delete()
    monkeypatch.setattr(resampling, "BATCH_SUBMISSIONS", 3)
    analyse()
    assert sorted(resampled[2:]) == [1, 1, 3, 3]
    assert [e["low"] for e in entries(api(ta))] == pytest.approx([e["low"] for e in whole])


def test_a_burst_makes_one_job_that_waits_for_the_scores(contest, field, student, jobs):
    analyse()
    jobs.hold()
    contest.send(student, noisy(1, 0.5))
    jobs.run()
    contest.send(student, noisy(2, 0.2))
    analyse()
    assert not Job.objects.exists()
    with time_machine.travel(timezone.now() + timedelta(seconds=31)):
        analyse_changed_boards()
        analyse_changed_boards()
    assert [job.queue for job in Job.objects.all()] == ["background"] * 2


def test_a_board_rests_after_its_analysis(contest, field, student, jobs):
    analyse()
    contest.send(student, noisy(1, 0.5))
    jobs.hold()
    earliest = min(BoardAnalysis.objects.values_list("rest_until", flat=True))
    with time_machine.travel(earliest - timedelta(microseconds=1), tick=False):
        analyse_changed_boards()
    assert not Job.objects.exists()


@pytest.mark.parametrize("change", [{"solution": solution(50)}, {"metric": MetricChoice("r2")}])
def test_a_rescore_shows_no_old_interval(contest, field, ta, api, change):
    analyse()
    contest.revise(**change)
    reply = api(ta).get(ANALYSIS, {"board": "private"}).json()
    assert (reply["status"], {e["low"] for e in reply["entries"]}) == ("pending", {None})
    analyse()
    assert all(e["low"] < e["score"] < e["high"] for e in entries(api(ta), "private"))


def test_a_baselines_standard_error_follows_its_file(contest):
    def error(size):
        baseline = set_baseline(contest.access(), "rule", named(noisy(0, size)))
        return baseline_standard_error(contest.competition, baseline, "private")

    assert error(1) == pytest.approx(1 / 240**0.5, rel=0.3)
    assert error(10) == pytest.approx(10 * error(1))


def test_the_page_says_when_few_rows_dominate(contest, student, browse):
    wild = noisy(0).decode().splitlines()
    contest.send(student, "\n".join([*wild[:-1], "140,9000"]).encode())
    analyse()
    assert "the interval is too narrow" in browse(student).get("/c/houses/leaderboard/").text


def test_queries_do_not_grow_with_the_class(contest, field, ta, api, browse):
    pages = ("leaderboard/", "analysis/", "analysis/compare/", "analysis/reports/")
    reader, client = browse(ta), api(ta)

    def queries():
        analyse()
        for _ in range(2):  # the first asks the workers
            with CaptureQueriesContext(connection) as made:
                assert {reader.get(f"/c/houses/{page}").status_code for page in pages} == {200}
                count = len(entries(client))
        return count, len(made)

    few = queries()
    competition, model = contest.competition, Standing.objects.get(best=field[0])
    teams = Team.objects.bulk_create(
        Team(competition=competition, name=f"Team {n}", pseudonym=n) for n in range(297)
    )
    sent = Submission.objects.filter(pk=field[0].pk).values().get() | {"id": None}
    copies = Submission.objects.bulk_create(Submission(**sent | {"team_id": t.pk}) for t in teams)
    row = Standing.objects.filter(pk=model.pk).values().get() | {"id": None}
    Standing.objects.bulk_create(
        Standing(**row | {"team_id": one.team_id, "best_id": one.pk, "final_id": one.pk})
        for one in copies
    )
    save(competition)
    assert queries() == (300, few[1])
