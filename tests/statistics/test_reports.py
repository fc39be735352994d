import numpy as np
import pytest
from sklearn import metrics

from scoring.metrics import METRICS
from scoring.ranking import loss
from scoring.statistics import reports
from tests.statistics.worlds import key_of, world


def test_residuals_are_observed_minus_predicted_and_count_every_row():
    truth = np.append(np.random.default_rng(0).uniform(1, 2, 999), 1e9)
    found = reports.residuals(key_of("rmse", truth), np.zeros(1000))
    assert sum(found.counts) == 1000
    assert found.edges[-1] == 2
    assert not any(found.counts[: len(found.counts) // 2])


@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_the_confusion_matrix_is_scikit_learns(metric):
    key, model = world(metric)
    values = model(0.5)
    found = reports.confusion(key, values)
    assert found.counts == metrics.confusion_matrix(key.truth, values.round()).tolist()


def test_the_roc_curve_has_the_right_area_and_no_step_for_a_single_row():
    key, model = world("roc_auc")
    values = model(0.5)
    false, true = np.array(reports.roc_curve(key, values)).T
    assert np.trapezoid(true, false) == pytest.approx(
        metrics.roc_auc_score(key.truth, values), 0.01
    )
    rows = np.diff(true) * key.truth.sum() + np.diff(false) * (400 - key.truth.sum())
    assert rows.round().min() >= 10
    assert reports.roc_curve(key, np.zeros(400)) == [(0, 0), (1, 1)]


@pytest.mark.parametrize("metric", ["rmse", "accuracy", "log_loss", "roc_auc", "payoff"])
def test_independent_mistakes_cancel_in_a_blend(metric):
    key, model = world(metric)
    models = [model(0.4) for _ in range(5)]
    *own, blended = (
        loss(key.evaluate(values, np.ones((1, 400)))[0], key.metric.higher_is_better)
        for values in (*models, reports.blend(key, models))
    )
    assert blended < min(own)


def test_a_tied_vote_goes_to_the_better_team():
    key = key_of("accuracy", [0, 1, 2])
    assert list(reports.blend(key, [np.array([2, 1, 0]), np.array([0, 1, 2])])) == [2, 1, 0]


def test_the_hardest_row_is_the_one_that_most_teams_miss():
    key = key_of("mae", np.arange(50.0))
    models = [key.truth + 5 * (key.truth == 7) + 1e6 * (key.truth == team) for team in (20, 21, 22)]
    assert reports.hardest_rows(key, iter(models), 1) == [reports.HardRow("7", "7", 5)]


@pytest.mark.parametrize("metric", METRICS)
def test_every_report_takes_every_metric(metric):
    key, model = world(metric, 100)
    values, takes = model(0.5), key.metric.takes
    assert bool(reports.residuals(key, values)) == (takes == "numbers")
    assert bool(reports.predicted_against_observed(key, values)) == (takes == "numbers")
    assert bool(reports.confusion(key, values)) == (takes in ("labels", "probabilities", "scores"))
    assert bool(reports.roc_curve(key, values)) == (takes in ("probabilities", "scores"))
    assert (reports.blend(key, [values] * 2) is None) == (takes in ("clusters", "rankings"))
    assert len(reports.hardest_rows(key, [values])) == (0 if takes == "clusters" else 20)
