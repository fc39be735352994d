import numpy as np
import pytest
from sklearn import metrics

from scoring.metrics import METRICS
from scoring.statistics import bootstrap as module
from scoring.statistics.bootstrap import bootstrap, resamples
from scoring.statistics.comparisons import compare
from scoring.statistics.resolution import resolution
from tests.statistics.worlds import key_of, world


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_has_an_interval_a_comparison_and_a_resolution(metric):
    key, model = world(metric, public=200)
    models = [model(0.2), model(0.8)]
    good, bad = bootstrap(key, "private", models, 1, 200)
    assert good.score == pytest.approx(key.evaluate(models[0], key.private[None] * 1.0)[0])
    assert good.interval[0] < good.score < good.interval[1]
    difference = compare(good, bad)
    assert difference.significant
    assert (difference.difference > 0) == METRICS[metric].higher_is_better
    assert resolution(key).difference > 0


@pytest.mark.parametrize("metric", ["rmse", "f1_macro", "roc_auc"])
def test_a_submission_alone_gets_the_replicates_it_gets_in_a_batch(metric, monkeypatch):
    key, model = world(metric)
    models = [model(0.3) for _ in range(20)]
    batch = bootstrap(key, "public", models, 7)
    monkeypatch.setattr(module, "BLOCK_CELLS", 5000)
    (alone,) = bootstrap(key, "public", models[2:3], 7)
    assert len(alone.replicates) == 1000
    assert alone.replicates == pytest.approx(batch[2].replicates, rel=1e-12)
    assert (bootstrap(key, "public", models[2:3], 8)[0].replicates != alone.replicates).any()


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("rmse", metrics.root_mean_squared_error),
        ("median_ae", metrics.median_absolute_error),
        ("roc_auc", metrics.roc_auc_score),
        ("f1", metrics.f1_score),
        ("ari", metrics.adjusted_rand_score),
    ],
)
def test_a_replicate_is_the_score_of_the_drawn_rows(metric, reference):
    key, model = world(metric)
    values = model(0.5)
    (estimate,) = bootstrap(key, "public", [values], 3, 5)
    drawn = [np.repeat(np.arange(400), row.astype(int)) for row in next(resamples(key, 3, 5))]
    assert estimate.replicates == pytest.approx([reference(key.truth[r], values[r]) for r in drawn])


@pytest.mark.parametrize("metric", [name for name in METRICS if METRICS[name].row_values])
def test_the_shortcut_for_means_gives_the_keys_own_scores(metric):
    key, model = world(metric, Weight=np.linspace(1, 3, 400))
    values = model(0.5)
    (estimate,) = bootstrap(key, "public", [values], 3, 5)
    assert estimate.replicates == pytest.approx(key.evaluate(values, next(resamples(key, 3, 5))))


def test_the_public_estimate_reads_no_private_label():
    truth = np.random.default_rng(0).normal(size=300)
    changed = np.append(truth[:100], truth[100:] * 1e6)
    first, second = (
        bootstrap(key_of("rmse", y, 100), "public", [np.zeros(300)], 1)[0] for y in (truth, changed)
    )
    assert (first.score, first.dominated) == (second.score, second.dominated)
    assert (first.replicates == second.replicates).all()


def test_copies_of_a_row_in_one_group_add_no_certainty():
    truth = np.random.default_rng(0).normal(size=200)
    copies, groups = np.repeat(truth, 9), np.repeat(np.arange(200), 9)
    once, ungrouped, grouped = (
        bootstrap(key, "public", [np.zeros(key.n_rows)], 1)[0].standard_error
        for key in (
            key_of("mae", truth),
            key_of("mae", copies),
            key_of("mae", copies, Group=groups),
        )
    )
    assert once == pytest.approx(np.abs(truth).std() / 200**0.5, rel=0.08)
    assert grouped == pytest.approx(once, rel=0.1)
    assert ungrouped == pytest.approx(once / 3, rel=0.1)


def test_hidden_weights_count():
    truth = np.append(np.ones(100), np.full(100, 50.0))
    key = key_of("mae", truth, Weight=np.append(np.ones(100), np.zeros(100)))
    assert bootstrap(key, "public", [np.zeros(200)], 1)[0].interval == pytest.approx((1, 1))


def test_a_few_huge_errors_are_flagged_and_normal_ones_are_not():
    truth = np.random.default_rng(0).normal(size=1000)
    wild = np.where(np.arange(1000) < 2, 60.0, 0)
    plain, spiked = bootstrap(key_of("rmse", truth), "public", [np.zeros(1000), wild], 1, 10)
    assert (plain.dominated, spiked.dominated) == (False, True)


def test_a_perfect_accuracy_is_flagged_since_its_interval_has_no_width():
    key, model = world("accuracy")
    (perfect,) = bootstrap(key, "public", [model(0)], 1, 10)
    assert (perfect.interval, perfect.dominated) == ((1, 1), True)


def test_resamples_in_which_the_metric_is_undefined_are_left_out():
    key = key_of("roc_auc", (np.arange(40) == 0).astype(int))
    (estimate,) = bootstrap(key, "public", [np.cos(np.arange(40) + 1)], 1)
    assert 300 < np.isnan(estimate.replicates).sum() < 430
    assert np.isfinite([*estimate.interval, estimate.standard_error]).all()
    assert estimate.dominated


def test_four_times_the_rows_resolve_half_the_difference():
    small, large = (resolution(world("accuracy", n)[0]).difference for n in (500, 2000))
    assert small == pytest.approx(2 * large, rel=0.15)
    # Two models that are each wrong on 15% of rows, half of them the same rows.
    assert large == pytest.approx(1.96 * (0.15 * 0.85 / 2000) ** 0.5, rel=0.15)
