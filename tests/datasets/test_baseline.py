import numpy as np
import pandas as pd
import pytest

from scoring.answer_key import ScoringConfig, prepare
from scoring.datasets import constant_predictions, training_classes
from scoring.judge import judge
from scoring.metrics import METRICS
from tests.datasets.tables import csv, frame
from tests.scoring.support import zipped
from tests.statistics.worlds import key_of, world


def training(values):
    return csv(pd.DataFrame({"x": 1, "y": values}))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("train", [None, training([1, 0, 1, 1]), zipped({"a.png": b"\x89PNG"})])
def test_the_constant_is_scored_and_reads_no_hidden_label(metric, train):
    key, other = (world(metric, 60, seed, public=30)[0] for seed in (0, 1))
    data = constant_predictions(key, train)
    assert judge(key, data).status == "scored"
    assert data == constant_predictions(other, train)


@pytest.mark.parametrize(
    "metric", ["mse", "rmse", "mae", "rmsle", "mape", "relative_error", "pinball", "r2"]
)
def test_no_other_number_does_better_on_the_training_rows(metric):
    values = np.random.default_rng(0).lognormal(size=201)
    key = key_of(metric, values, params={"quantile": 0.9})
    best = frame(constant_predictions(key, training(values))).y[0]
    scores = [key.evaluate(np.full(201, best * f), np.ones(201))[0] for f in (1, 0.9, 1.1)]
    assert (max if key.metric.higher_is_better else min)(scores) == scores[0]


@pytest.mark.parametrize(
    ("metric", "row"),
    [("accuracy", {"y": "b"}), ("log_loss", {"a": 0.2, "b": 0.6, "c": 0.2})],
)
def test_classes_follow_the_training_rows(metric, row):
    data = constant_predictions(key_of(metric, list("aaacb")), training(list("abbbc")))
    assert frame(data).drop(columns="id").iloc[0].to_dict() == row


@pytest.mark.parametrize("metric", ["rmse", "f1_macro", "log_loss", "custom"])
def test_several_targets_each_get_their_own(metric):
    table = pd.DataFrame({"id": range(4), "a": [0, 0, 0, 1], "b": [1, 1, 1, 0]})
    found = frame(constant_predictions(prepare(csv(table), ScoringConfig(metric)), csv(table)))
    assert found.a[0] < 0.5 < found.b[0]


def test_rows_follow_the_test_file_or_the_ids_and_never_the_solution():
    key = prepare(b"id,y\n10,a\n2,a\n7,b\n1,b\n", ScoringConfig("accuracy"))
    assert list(frame(constant_predictions(key, None)).id) == [1, 2, 7, 10]
    assert list(frame(constant_predictions(key, None, b"x,id\n0,7\n0,2\n0,1\n0,10\n")).id) == [
        7,
        2,
        1,
        10,
    ]


def test_training_classes():
    key = key_of("accuracy", [1, 2])
    assert training_classes(key, training([3.0, 1.0, None, 10.0])) == ("1", "3", "10")
    assert training_classes(key, training(["cat", "dog"])) == ()
    assert training_classes(key, b"x\n1\n") == ()
    assert training_classes(key_of("rmse", [1, 2]), training([1, 2])) == ()
