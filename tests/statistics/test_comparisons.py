import numpy as np
import pytest
from scipy import stats

from scoring.statistics.bootstrap import Estimate, bootstrap
from scoring.statistics.comparisons import Standing, compare, standings
from tests.statistics.worlds import key_of, world


def board(key, models, count=1000):
    higher = key.metric.higher_is_better
    estimates = bootstrap(key, "public", models, 1, count)
    return standings(sorted(estimates, key=lambda e: e.score, reverse=higher), higher, key.n_rows)


def test_a_comparison_agrees_with_the_paired_t_test():
    rng = np.random.default_rng(2)
    truth = rng.normal(size=1000)
    first, second = truth + rng.normal(size=1000), truth + rng.normal(0, 1.04, 1000)
    found = compare(*bootstrap(key_of("mae", truth), "public", [first, second], 1))
    expected = stats.ttest_rel(np.abs(truth - first), np.abs(truth - second))
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), abs=0.006)
    assert found.p_value == pytest.approx(expected.pvalue, abs=0.05)


def test_pairing_finds_a_small_steady_gain_that_the_intervals_hide():
    truth = np.random.default_rng(0).uniform(1, 9, 500)
    first, second = bootstrap(key_of("mae", truth), "public", [truth * 0, truth * 0.002], 1)
    assert first.interval[0] < second.score
    assert compare(first, second).p_value < 0.01
    assert compare(first, first).p_value == 1


@pytest.mark.parametrize("metric", ["rmse", "accuracy", "roc_auc"])
def test_two_tiers_are_told_apart_and_each_tier_is_a_tie(metric):
    key, model = world(metric, 1000)
    found = board(key, [model(spoilt) for spoilt in [0.2] * 4 + [0.7] * 3], 300)
    assert found == [Standing(True, 1, 4)] * 4 + [Standing(False, 5, 7)] * 3


def test_among_equal_teams_hardly_any_class_sees_a_false_loser():
    rng, alarms, naive = np.random.default_rng(0), 0, 0
    for _ in range(100):
        scores = np.sort(rng.normal(size=30))
        estimates = [Estimate(score, score + rng.normal(size=300)) for score in scores]
        alarms += not all(
            standing.tied_with_leader for standing in standings(estimates, False, 1000)
        )
        naive += compare(estimates[0], estimates[-1]).significant
    assert alarms <= 9
    assert naive > 80


def test_identical_submissions_tie_and_a_wild_one_disturbs_nobody():
    key, model = world("mse", 1000)
    good, poor = model(0.1), model(0.9)
    found = board(key, [good, good, poor, np.full(1000, 1e100) * np.linspace(0.5, 1, 1000)])
    assert found == [Standing(True, 1, 2)] * 2 + [Standing(False, 3, 3), Standing(False, 4, 4)]


def test_an_empty_board_and_a_lone_team():
    assert standings([], True, 9) == []
    assert standings([Estimate(1, np.ones(9))], True, 9) == [Standing(True, 1, 1)]
