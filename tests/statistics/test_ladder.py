import numpy as np
import pytest

from scoring.metrics import METRICS
from scoring.statistics.ladder import improves, supports
from tests.statistics.worlds import key_of, world


def test_only_means_of_row_losses_are_supported():
    assert all(map(supports, ["rmse", "accuracy", "log_loss", METRICS["mae"]]))
    assert not any(map(supports, ["roc_auc", "f1_macro", "median_ae", "custom"]))


@pytest.mark.parametrize("metric", list(filter(supports, METRICS)))
def test_a_clear_gain_counts_and_nothing_else(metric):
    key, model = world(metric)
    good, poor = model(0.1), model(0.8)
    assert improves(key, good, poor)
    assert improves(key, poor, None)
    assert not improves(key, poor, good)
    assert not improves(key, good, good)


def test_it_is_the_papers_rule():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=200)
    key, best, verdicts = key_of("mse", truth), rng.normal(size=200), []
    for _ in range(200):
        candidate = best + rng.normal(0, 0.05, 200)
        gains = (truth - best) ** 2 - (truth - candidate) ** 2
        verdicts.append(improves(key, candidate, best))
        assert verdicts[-1] == (gains.mean() > gains.std(ddof=1) / 200**0.5)
    assert 5 < sum(verdicts) < 60


@pytest.mark.parametrize("n", [50, 333, 4000])
def test_one_label_cannot_be_probed(n):
    key = key_of("accuracy", np.arange(n) % 2)
    best = np.zeros(n, dtype=key.truth.dtype)
    assert not improves(key, np.where(np.arange(n) == 1, 1, best), best)


def test_private_rows_play_no_part():
    truth = np.arange(200.0)
    key = key_of("mae", truth, public=100)
    assert not improves(key, np.where(key.public, 0, truth), np.zeros(200))
    assert improves(key, np.where(key.public, truth, 1e9), np.zeros(200))
