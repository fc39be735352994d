from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.sweeps import run_sweeps
from competitions.models import Competition, Submission
from runs.models import Lab
from runs.services.limits import set_limits
from scoring.simulation import ThreeFits
from tests.support.contest import IDS, table

POINTS = "points = [(float(row['x']), float(row['y'])) for row in train]\n"
LINE = f"""{POINTS}
from statistics import linear_regression
slope, intercept = linear_regression(*zip(*points))
write(lambda row: intercept + slope * float(row["x"]))
"""
# With one input, an unpruned regression tree predicts the nearest training point's label.
TREE = POINTS + "write(lambda row: min(points, key=lambda p: abs(p[0] - float(row['x'])))[1])"


def start(api, user, sent, **body):
    return api(user).post(f"/submissions/{sent.pk}/lab", json=body or None)


def result(api, user, sent, **body):
    assert start(api, user, sent, **body).status_code == 202
    return api(user).get(f"/submissions/{sent.pk}/lab").json()


@pytest.fixture
def simulated(make_contest):
    def simulated(generator):
        train = table("id,x,y", [(i, i * 7 % 25, 100 * i) for i in range(1, 31)])
        test = table("id,x", [(i, i % 25 + 0.5) for i in IDS])
        contest = make_contest(kind="code", metric="rmse", train=train, test=test)
        Competition.objects.update(generator=generator.to_json())
        return contest

    return simulated


@pytest.mark.once
def test_on_three_fits_a_line_is_bias_and_a_tree_is_variance(
    simulated, student, program, api, browse
):
    contest = simulated(ThreeFits.published())
    sent = [contest.send(student, program(body), "model.py") for body in (LINE, TREE)]
    line, tree = (result(api, student, one) for one in sent)
    for lab in (line, tree):
        assert (lab["status"], lab["method"], lab["noise"]) == ("done", "fresh", 500**2)
        assert lab["bias2"] + lab["variance"] + lab["noise"] == pytest.approx(
            lab["error"], rel=0.05
        )
        assert np.shape(lab["curves"]["fits"]) == (30, 100)
    assert line["bias2"] > 3 * line["variance"]
    assert tree["variance"] > 3 * tree["bias2"]
    truth = 1000 * np.sqrt(np.minimum(line["curves"]["x"], 10))
    assert line["curves"]["truth"] == pytest.approx(truth)
    assert "True function" in browse(student).get(f"/submissions/{sent[0].pk}/lab/").text


def test_a_secret_formula_is_not_drawn_from_before_the_reveal(simulated, student, ta, program, api):
    contest = simulated(ThreeFits.graded(np.random.default_rng(0)))
    sent = contest.send(student, program(LINE), "model.py")
    lab = result(api, ta, sent, fits=5)
    assert (lab["method"], lab["curves"]["truth"]) == ("bootstrap", None)
    contest.close()
    assert result(api, student, sent, fits=5)["method"] == "fresh"


def test_real_data_is_resampled_and_says_what_it_cannot_separate(
    code_contest, student, program, api, browse
):
    body = "assert hidden or 'classified' not in str(test)\nwrite(lambda row: 0)"
    sent = code_contest.send(student, program(body), "model.py")
    page = browse(student).post(f"/submissions/{sent.pk}/lab/", {"fits": 5}, follow=True)
    lab = api(student).get(f"/submissions/{sent.pk}/lab").json()
    assert (lab["status"], lab["variance"], lab["noise"], lab["curves"]) == ("done", 0, None, None)
    assert lab["bias2"] == lab["error"] > 0
    assert "cannot be separated" in page.text


def test_a_fit_that_fails_stops_the_lab_and_shows_its_log(code_contest, student, program, api):
    body = "assert len({row['x'] for row in train}) == len(train), 'repeats'\nwrite(len)"
    lab = result(api, student, code_contest.send(student, program(body), "model.py"))
    assert (lab["status"], lab["errors"][0]) == ("rejected", "The lab stopped at fit 1 of 30.")
    assert "AssertionError: repeats" in lab["log"]


def test_a_team_has_its_own_limit(code_contest, student, ta, program, api, jobs, time_machine):
    set_limits(code_contest.access(), {"daily_labs": 1})
    first, second = (code_contest.send(student, program(), "model.py") for _ in range(2))
    assert start(api, student, first, fits=2).status_code == 400
    jobs.hold()
    assert [start(api, student, one, fits=5).status_code for one in (first, first)] == [202, 202]
    assert "in progress" in start(api, student, second).json()["detail"]
    jobs.run()
    assert Lab.objects.get().status == "done"
    assert [start(api, user, second).status_code for user in (student, ta)] == [429, 202]
    time_machine.move_to(first.received_at + timedelta(days=1, hours=1))
    assert start(api, student, first).status_code == 202


def test_a_lab_lets_submissions_through(code_contest, student, classmate, program, api, jobs):
    sent = code_contest.send(student, program(), "model.py")
    jobs.hold()
    start(api, student, sent, fits=5)
    later = [code_contest.send(classmate, program(), "model.py") for _ in range(2)]
    seen = []

    def note_progress(execute, sql, *rest):
        if sql.startswith('INSERT INTO "runs_run"'):
            seen.append(Lab.objects.get().fits_done)
        return execute(sql, *rest)

    with connection.execute_wrapper(note_progress):
        jobs.run()
    assert Submission.objects.get(pk=later[1].pk).status == "scored"
    assert max(seen) <= 2


def test_our_fault_ends_the_lab_and_costs_none(
    code_contest, student, program, api, settings, monkeypatch
):
    monkeypatch.setattr("competitions.work.runner.PAUSE_SECONDS", 0)
    set_limits(code_contest.access(), {"daily_labs": 1})
    sent = code_contest.send(student, program(), "model.py")
    settings.SANDBOX_BWRAP = "no-such-bwrap"
    start(api, student, sent)
    run_sweeps()
    assert Lab.objects.get().status == "failed"
    assert start(api, student, sent).status_code == 202


def test_the_lab_is_for_ones_own_scored_code(
    code_contest, make_contest, student, classmate, program, api
):
    scored = code_contest.send(student, program(), "model.py")
    rejected = code_contest.send(student, b"1 / 0", "model.py")
    file = make_contest("files").score(student)
    assert [start(api, student, one).status_code for one in (rejected, file)] == [403, 403]
    assert start(api, classmate, scored).status_code == 404


def test_the_class_view_keeps_pseudonyms_and_its_query_count(
    code_contest, student, classmate, ta, program, api, browse
):
    def queries():
        client = browse(student)
        with CaptureQueriesContext(connection) as captured:
            assert "Your rules" in client.get("/c/houses/lab/").text
        return len(captured)

    def placed(user):
        items = api(user).get("/competitions/houses/labs").json()["items"]
        return {item["group"]: (item["name"], item["submission_id"]) for item in items}

    code_contest.change(pseudonyms=True)
    mine, theirs, test = (
        code_contest.send(one, program(), "a.py") for one in (student, classmate, ta)
    )
    terms = {"status": "done", "method": "bootstrap", "bias2": 1, "variance": 2, "error": 3}
    Lab.objects.create(submission=mine, fits=5, charged=True, **terms)
    few = queries()
    for submission in [theirs, test] * 20:
        Lab.objects.create(submission=submission, fits=5, charged=True, **terms)
    assert queries() == few
    assert placed(student) == {
        "mine": (f"#{mine.pk}", mine.pk),
        "team": (theirs.team.pseudonym, None),
    }
    assert placed(ta)["baseline"] == (f"#{test.pk}", test.pk)
