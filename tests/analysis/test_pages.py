"""Comparing, overfitting and reports, in the pages and the API."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from competitions.models import Job
from competitions.services.preparing import MetricChoice
from scoring.metrics import METRICS
from tests.analysis.support import analyse, entries, noisy
from tests.scoring.test_metrics import PARAMS, file_of, key_of, make_case, solution_of
from tests.support.contest import IDS, label, named, table

COMPARISON = "/competitions/houses/comparison"
OVERFITTING = "/competitions/houses/overfitting"


def fitted(error, ids=range(1, 61)):
    return named(table("id,y", [(i, label(i) + error) for i in ids]))


def test_two_submissions_are_compared_on_the_same_rows(contest, student, classmate, api, browse):
    worse, better = (contest.send(student, noisy(0, size)) for size in (1.01, 1))
    rival = contest.send(classmate, noisy(1))
    found = api(student).get(COMPARISON, {"a": worse.pk, "b": better.pk}).json()
    assert found["difference"] == pytest.approx(0.01 * better.public_score, abs=1e-5)
    assert 0 < found["low"] < found["difference"] < found["high"]
    assert (found["better"], found["p_value"]) == ("b", 0.002)

    found = api(student).get(COMPARISON, {"a": better.pk, "b": rival.pk}).json()
    errors = [np.random.default_rng(seed).uniform(1, 2, 40)[1::2] for seed in (0, 1)]
    assert found["p_value"] == pytest.approx(stats.ttest_rel(*errors).pvalue, abs=0.07)
    page = browse(student).get("/c/houses/analysis/compare/", {"a": better.pk, "b": rival.pk})
    assert "cannot tell A from B" in page.text
    # A classmate's submission can be compared only while it stands on the board.
    assert api(classmate).get(COMPARISON, {"a": worse.pk, "b": rival.pk}).status_code == 404


def test_a_page_never_waits_for_a_comparison(contest, student, jobs, browse):
    pair = {
        side: contest.send(student, noisy(0, size)).pk
        for side, size in zip("ab", (1, 2), strict=True)
    }
    jobs.hold()
    for _ in range(2):
        assert "being computed" in browse(student).get("/c/houses/analysis/compare/", pair).text
    assert Job.objects.count() == 1
    jobs.run()
    assert "A is better than B" in browse(student).get("/c/houses/analysis/compare/", pair).text


@pytest.mark.parametrize(
    ("n_train", "train", "verdict"),
    [(60, 1, "small"), (100, 1, "overfitting"), (100, 1.9, "underfitting")],
)
def test_the_gap_and_its_hint(make_contest, student, api, browse, n_train, train, verdict):
    ids = range(1, n_train + 1)
    contest = make_contest(train=table("id,x,y", [(i, i * 37 % 101, label(i)) for i in ids]))
    contest.baseline("rule", 1, 1)
    sent = contest.score(student, 2, 9, train_file=fitted(train, ids), complexity="4")
    [fit] = api(student).get(OVERFITTING).json()["submissions"]
    assert (fit["train_score"], fit["public_score"], fit["complexity"]) == (train, 2, 4)
    assert fit["gap"]["relative"] == pytest.approx((2 - train) / train)
    assert fit["gap"]["verdict"] == verdict
    for path in ("/c/houses/analysis/", f"/submissions/{sent.pk}/"):
        page = browse(student).get(path).text
        assert fit["gap"]["hint"] in page
        assert "(test − training) / |training|" in page


def test_fold_tests(contest, student, browse):
    folds = {"train_scores": ".90 .92 .91 .93 .92", "validation_scores": ".80 .82 .81 .79 .83"}
    page = browse(student).get(f"/submissions/{contest.score(student, **folds).pk}/").text
    assert all(text in page for text in ("t = 12.159", "W = 0, p = 0.0625", "0.0818 to 0.1302"))


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ({"train_scores": "1,2,3", "validation_scores": "1,2"}, "one of each"),
        ({"train_scores": "0.5, 0.6", "validation_scores": "0.5, 0.4"}, "at least 3 folds"),
        ({"train_file": fitted(1, range(1, 30))}, "training rows were left out"),
    ],
)
def test_bad_evidence_does_not_cost_the_submission(contest, student, browse, evidence, cause):
    sent = contest.score(student, 1, **evidence)
    assert (sent.status, sent.public_score) == ("scored", 1)
    assert cause in browse(student).get(f"/submissions/{sent.pk}/").text


def test_the_shake_up(contest, student, classmate, api, browse):
    contest.score(student, 1, 8)
    contest.score(classmate, 2, 3)
    contest.close()
    moves = api(student).get(OVERFITTING).json()["teams"]
    assert [(m["team"], m["public_rank"], m["private_rank"]) for m in moves] == [
        (contest.access(classmate).team.name, 2, 1),
        (contest.access(student).team.name, 1, 2),
    ]
    page = browse(student).get("/c/houses/analysis/").text
    assert all(text in page for text in ("The shake-up", "score over time", "was 1.0 places"))


def test_residuals_and_the_average_of_the_top_teams(contest, student, classmate, api):
    mine = contest.score(student, 0, 4)
    contest.score(classmate, 0, -2)
    contest.close()
    blends = api(student).get("/competitions/houses/report").json()["blends"]
    assert blends == [{"teams": 2, "score": 1, "rank": 1}]
    residuals = api(student).get(f"/submissions/{mine.pk}/report").json()["residuals"]
    assert (residuals["edges"][0], residuals["counts"][0]) == (-4, 20)


def test_the_confusion_matrix_is_of_the_private_rows(make_contest, student, ta, api):
    truth, chances = [label(i) % 2 for i in IDS], [i * 7 % 10 / 9 for i in IDS]
    rows = [(i, y, "Private" if i % 2 else "Public") for i, y in zip(IDS, truth, strict=True)]
    train = table("id,x,y", [(i, i, i % 2) for i in range(50)])
    contest = make_contest(metric="roc_auc", solution=table("id,y,Usage", rows), train=train)
    sent = contest.send(student, table("id,y", zip(IDS, chances, strict=True)))
    report = api(ta).get(f"/submissions/{sent.pk}/report").json()
    expected = metrics.confusion_matrix(truth[::2], np.array(chances[::2]) > 0.5)
    assert report["confusion"]["counts"] == expected.tolist()
    assert (report["roc"][0], report["roc"][-1]) == ([0, 0], [1, 1])


@pytest.mark.parametrize(
    "metric", {m.takes: m for m in METRICS.values()}.values(), ids=lambda m: m.name
)
def test_every_kind_of_task_has_its_pages(make_contest, student, classmate, api, browse, metric):
    case = make_case(metric, 1, n=60)
    contest = make_contest(
        metric=MetricChoice(metric.name, PARAMS), solution=solution_of(case), train=b"", test=b""
    )
    for user, values in ((student, case.p), (classmate, case.p[::-1])):
        sent = contest.send(user, file_of(key_of(metric, case), case._replace(p=values)).encode())
    contest.close()
    analyse()
    for board in ("public", "private"):
        assert [e["low"] <= e["score"] <= e["high"] for e in entries(api(student), board)] == [
            True
        ] * 2
    for page in ("", "compare/", "reports/"):
        reply = browse(contest.instructor).get(f"/c/houses/analysis/{page}?team={sent.team_id}")
        assert (reply.status_code, "being computed" in reply.text) == (200, False)


@pytest.mark.parametrize(
    "query", ["", "?a=0&b=x&team=-1&board=other", f"?a={2**70}&b=5", "?as=student"]
)
def test_empty_pages_and_odd_queries(contest, student, ta, outsider, browse, query):
    for user, status in ((student, 200), (ta, 200), (outsider, 404)):
        for page in ("", "compare/", "reports/"):
            assert browse(user).get(f"/c/houses/analysis/{page}{query}").status_code == status
