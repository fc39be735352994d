import pytest

from scoring.messages import Refused
from scoring.metrics import METRICS
from scoring.statistics.folds import compare_folds, parse_folds
from scoring.statistics.overfitting import relative_gap

TRAIN = [0.90, 0.92, 0.91, 0.93, 0.92]


def test_a_clear_gap_over_the_folds():
    found = compare_folds(TRAIN, [0.80, 0.82, 0.81, 0.79, 0.83])
    assert (round(found.t, 3), found.wilcoxon_w, found.wilcoxon_p) == (12.159, 0, 0.0625)
    assert (round(found.low, 4), round(found.high, 4)) == (0.0818, 0.1302)


def test_no_gap_over_the_folds():
    found = compare_folds(TRAIN, [0.93, 0.90, 0.93, 0.90, 0.90])
    assert (round(found.t, 3), round(found.t_p, 3)) == (0.331, 0.757)
    assert (round(found.low, 4), round(found.high, 4)) == (-0.0295, 0.0375)


def test_the_same_gap_in_every_fold_leaves_t_undefined():
    found = compare_folds([0.9, 0.8, 0.7], [0.8, 0.7, 0.6])
    assert (found.t, found.t_p, found.low) == (None, None, pytest.approx(0.1))
    assert compare_folds(TRAIN, TRAIN).wilcoxon_p is None


@pytest.mark.parametrize(
    "text",
    [
        "0.9,0.92,0.91",
        " .90 .92 .91 ",
        "0,90; 0,92; 0,91",
        "0,90, 0,92, 0,91",
        "0.9\r\n0.92\r\n0.91\r\n",
        "[0.9  0.92 0.91]",
        "array([0.9 , 0.92, 0.91])",
        "[np.float64(0.9), np.float64(0.92), np.float64(0.91)]",
        "c(0.9, 0.92, 0.91)",
        "[1] 0.90 0.92 0.91",
    ],
)
def test_scores_as_people_paste_them(text):
    assert parse_folds(text, "1,2,3") == ([0.9, 0.92, 0.91], [1, 2, 3])


@pytest.mark.parametrize(
    ("train", "validation", "cause"),
    [
        ("1,2,3,4", "1,2,3", "4 training scores and 3 validation"),
        ("1,2,3", "", "3 training scores and 0 validation"),
        ("0.5,0.6", "0.5,0.6", "at least 3 folds"),
        ("1,nan,3", "1,2,3", "fold 2, “nan”"),
        ("1,1e999,3", "1,2,3", "far too large"),
        ("0,90,0,92,0,91", "0,80,0,82,0,81", "both decimals and folds"),
        ("1.5," * 1001, "1.5," * 1001, "at most 1000"),
    ],
    ids=range(7),
)
def test_bad_lists_name_their_cause(train, validation, cause):
    with pytest.raises(Refused, match=cause):
        parse_folds(train, validation)


@pytest.mark.parametrize(
    ("metric", "train", "test", "reference", "relative", "verdict"),
    [
        ("rmse", 500, 520, 500, 0.04, "common"),
        ("rmse", 500, 575, None, 0.15, "borderline"),
        ("rmse", 400, 600, 500, 0.5, "overfitting"),
        ("rmse", 0, 600, None, None, "overfitting"),
        ("rmse", 700, 714, 500, 0.02, "underfitting"),
        ("rmse", 700, 714, None, 0.02, "common"),
        ("rmse", 500, 450, None, -0.1, "common"),
        ("accuracy", 1, 0.75, None, 0.25, "overfitting"),
        ("accuracy", 1, 0.8, None, 0.2, "borderline"),
        ("accuracy", 0.7, 0.7, 0.9, 0, "underfitting"),
        ("accuracy", 0.97, 0.97, 0.99, 0, "common"),
    ],
)
def test_the_gap_and_its_hint(metric, train, test, reference, relative, verdict):
    gap = relative_gap(METRICS[metric], train, test, 1000, reference)
    assert (gap.relative, gap.verdict) == (pytest.approx(relative), verdict)


def test_no_verdict_on_a_small_training_set_and_no_gap_between_totals():
    gap = relative_gap(METRICS["rmse"], 100, 900, 30)
    assert (gap.relative, gap.verdict) == (8, "small")
    assert relative_gap(METRICS["payoff"], 900, 300, 1000) is None
