"""One suite for every registered metric. A new metric needs only its reference below."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import config_context
from sklearn import metrics as sk

from scoring.judge import judge
from scoring.metrics import METRICS, TASKS
from tests.scoring.support import key_for, scored, words

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")

GAINS = np.array([[1, -2.5, 0], [-1, 4, 0.5], [0, 0, 2], [3, -1, 1]])
PARAMS = {"quantile": 0.8, "k": 3, "payoff": {c: dict(enumerate(r)) for c, r in enumerate(GAINS)}}


class Case(NamedTuple):
    y: np.ndarray
    p: np.ndarray
    n_classes: int
    weights: np.ndarray | None
    public: np.ndarray


def average_precision_at_3(wanted, listed):
    wanted, listed, found, total = set(wanted.split()), listed.split()[:3], 0, 0
    for place, item in enumerate(listed):
        if item in wanted and item not in listed[:place]:
            found += 1
            total += found / (place + 1)
    return total / min(len(wanted), 3)


def by_copies(function):
    """For references that take no weights: a weight is a number of copies."""

    def reference(y, p, sample_weight):
        copies = sample_weight.astype(int)
        return function(y.repeat(copies, axis=0), p.repeat(copies, axis=0))

    return reference


def per_class(function, both):
    """scikit-learn takes multi-label probabilities one label at a time."""

    def reference(y, p, sample_weight):
        if y.ndim == 2:
            return np.mean([reference(a, b, sample_weight) for a, b in zip(y.T, p.T, strict=True)])
        labels = range(2 if p.ndim == 1 else p.shape[1])
        return function(y, p, sample_weight=sample_weight, **(both(labels)))

    return reference


def indicators(y, p):
    return np.eye(p.shape[1], dtype=int)[y] if p.ndim > y.ndim else y


REFERENCES = {
    "mse": sk.mean_squared_error,
    "rmse": sk.root_mean_squared_error,
    "mae": sk.mean_absolute_error,
    "median_ae": by_copies(sk.median_absolute_error),
    "rmsle": sk.root_mean_squared_log_error,
    "mape": sk.mean_absolute_percentage_error,
    "relative_error": lambda y, p, **w: 100 * sk.mean_absolute_percentage_error(p, y, **w),
    "r2": sk.r2_score,
    "pinball": partial(sk.mean_pinball_loss, alpha=0.8),
    "accuracy": sk.accuracy_score,
    "error_rate": sk.zero_one_loss,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "f1": sk.f1_score,
    "f1_macro": partial(sk.f1_score, average="macro"),
    "f1_micro": partial(sk.f1_score, average="micro"),
    "f1_weighted": partial(sk.f1_score, average="weighted"),
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
    "quadratic_kappa": partial(sk.cohen_kappa_score, weights="quadratic"),
    "hamming_loss": sk.hamming_loss,
    "payoff": lambda y, p, sample_weight: sum(GAINS[y, p] * sample_weight),
    "log_loss": per_class(sk.log_loss, lambda labels: {"labels": list(labels)}),
    "brier": per_class(sk.brier_score_loss, lambda labels: {"labels": list(labels)}),
    "roc_auc": partial(sk.roc_auc_score, multi_class="ovr"),
    "average_precision": lambda y, p, **w: sk.average_precision_score(indicators(y, p), p, **w),
    "map_at_k": lambda y, p, sample_weight: np.average(
        list(map(average_precision_at_3, y, p)), weights=sample_weight
    ),
    "ari": by_copies(sk.adjusted_rand_score),
    "nmi": by_copies(sk.normalized_mutual_info_score),
}


def make_case(metric, seed, n=24, n_classes=3, targets=1, weighted=False, ties=False):
    """Each split starts with every class, so that scikit-learn's score is defined."""
    rng = np.random.default_rng(seed)
    shape = (n, targets) if targets > 1 and metric.several_targets else (n,)
    if metric.task == "binary" or len(shape) == 2:
        n_classes = 2
    y, p = rng.integers(0, n_classes, (2, *shape))
    y.T[..., :8] = np.arange(8) % 4 % n_classes
    public = np.r_[[True] * 4, [False] * 4, rng.random(n - 8) < 0.5]
    if metric.takes == "numbers":
        y, p = y + rng.uniform(1, 1.5, shape), rng.uniform(0.5, 6, shape).round(1 if ties else 15)
    elif metric.takes in ("probabilities", "scores"):
        counts = rng.multinomial(4 if ties else 2**30, np.ones(n_classes) / n_classes, shape)
        shares = counts / 4 if ties else rng.dirichlet(np.ones(n_classes), shape)
        p = shares[..., 1] if n_classes == 2 else shares
    elif metric.takes == "actions":
        p = rng.integers(0, 3, n)
    elif metric.takes == "rankings":
        lists = [" ".join(rng.choice(list("abcdef"), rng.integers(1, 6))) for _ in range(2 * n)]
        y, p = np.array(lists).reshape(2, n)
    weights = rng.integers(1, 5, n) if weighted and metric.takes_row_weights else None
    return Case(y, p, n_classes, weights, public)


def solution_of(case):
    frame = pd.DataFrame(case.y).add_prefix("y")
    frame["Usage"] = np.where(case.public, "Public", "Private")
    if case.weights is not None:
        frame["Weight"] = case.weights
    return frame.to_csv(index_label="id").encode()


def key_of(metric, case, **options):
    return key_for(solution_of(case), metric.name, **options, **PARAMS)


def file_of(key, case, seed=0):
    frame = pd.DataFrame(case.p, columns=key.prediction_columns)
    return frame.sample(frac=1, random_state=seed).to_csv(index_label="id")


def reference(metric, case, weights):
    weights = weights * (1.0 if case.weights is None else case.weights)
    rows = weights > 0
    with config_context(skip_parameter_validation=True):
        return REFERENCES[metric.name](case.y[rows], case.p[rows], sample_weight=weights[rows])


close = partial(pytest.approx, rel=1e-9, abs=1e-12)
each_metric = pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)


def test_every_metric_has_a_reference():
    assert METRICS.keys() == REFERENCES.keys()


@each_metric
def test_is_described(metric):
    assert metric.title
    assert metric.description.endswith(".")
    assert metric.formula
    assert metric.formula.count("{") == metric.formula.count("}")
    assert metric.task in TASKS


@each_metric
@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 2**32 - 1),
    n=st.integers(8, 80),
    n_classes=st.integers(2, 4),
    targets=st.sampled_from([1, 1, 3]),
    weighted=st.booleans(),
    ties=st.booleans(),
)
def test_agrees_with_scikit_learn_on_splits_and_resamples(metric, **options):
    case = make_case(metric, **options)
    key = key_of(metric, case)
    verdict = scored(key, file_of(key, case, options["seed"]))
    resamples = np.random.default_rng(options["seed"]).poisson(1, (20, len(case.y)))
    resamples[:, :4] += 1
    weights = np.vstack([case.public, ~case.public, resamples])
    expected = [reference(metric, case, row) for row in weights[:3]]
    assert [verdict.public, verdict.private] == close(expected[:2])
    assert key.evaluate(verdict.predictions, weights)[:3].tolist() == close(expected)


@each_metric
def test_direction(metric):
    case = make_case(metric, 1)
    best = case.y
    if case.p.ndim > case.y.ndim:
        best = np.eye(case.n_classes)[case.y]
    key = key_of(metric, case)
    good, poor = (scored(key, file_of(key, case._replace(p=p))).public for p in (best, case.p))
    assert good > poor if metric.higher_is_better else good < poor


@each_metric
def test_one_row_or_none_raises_nothing(metric):
    case = make_case(metric, 2)
    key = key_of(metric, case)
    predictions = scored(key, file_of(key, case)).predictions
    none, one = key.evaluate(predictions, [np.zeros(24), np.eye(24)[1]])
    assert np.isnan(none)
    assert np.isfinite(one) or metric.needs_variety


@each_metric
def test_a_missing_prediction_is_refused(metric):
    case = make_case(metric, 3)
    key, p = key_of(metric, case), case.p.astype(object)
    p[5] = None
    assert "empty, NA or NaN (1 in all" in words(
        judge(key, file_of(key, case._replace(p=p)).encode()).errors
    )


@pytest.mark.parametrize("name", [n for n, m in METRICS.items() if m.takes == "numbers"])
def test_the_largest_accepted_values_do_not_overflow(name):
    key = key_for("id,y\n1,1e100\n2,1e-100\n", name)
    assert np.isfinite(scored(key, "id,y\n1,1e-100\n2,1e100\n").public)


@pytest.mark.parametrize("name", ["f1_macro", "balanced_accuracy", "mcc", "quadratic_kappa"])
def test_many_classes(name):
    y = np.arange(600) % 60
    p = np.where(np.arange(600) % 7 < 4, y, np.random.default_rng(0).integers(0, 60, 600))
    case = Case(y, p, 60, None, np.ones(600, dtype=bool))
    key = key_of(METRICS[name], case)
    assert scored(key, file_of(key, case)).public == close(REFERENCES[name](y, p))


def test_relative_error_divides_by_the_prediction():
    solution, file = "id,y\n1,100\n2,100\n", "id,y\n1,50\n2,50\n"
    assert scored(key_for(solution, "relative_error"), file).public == 100
    assert scored(key_for(solution, "mape"), file).public == 0.5
