"""Five schemes of real courses."""

import pytest

from grading.rules.cases import Marked
from grading.rules.presets import PRESETS
from grading.rules.schemes import check_scheme, read_scheme
from tests.grading.parts import cohort, explanation, grade_of, grades


def preset(name, baselines):
    return PRESETS[name].scheme(["", *baselines])


def test_a_point_for_each_of_four_baselines_on_each_board():
    baselines = {"simple": 0.5, "medium": 0.6, "strong": 0.7, "boss": 0.8}
    klass = cohort([(0.9, 0.9), (0.75, 0.65), (0.5, 0.49), (0.1, 0.1)], baselines)
    assert grades(preset("point_each", baselines), klass) == [8, 5, 1, 0]


def test_seven_of_ten_baselines_less_three_points_rounds_to_77():
    baselines = {f"b{number}": number for number in range(1, 11)}
    scheme, klass = preset("staircase", baselines), cohort([7.5, 1.5, 10.5, 0.5], baselines)
    assert grades(scheme, klass) == [80, 41, 100, 0]
    result = grade_of(scheme, klass, 1, adjustments=[Marked(-3, "No report")])
    assert result.value == 77
    assert "reaches 7 of 10 baselines" in explanation(result)
    assert "77.3333 is rounded" in explanation(result)


@pytest.mark.parametrize(
    ("factor", "expected"),
    [(1, [2, 1.5, 1, 0.5]), (1.5, [2.5, 2.25, 1.5, 0.75]), (0.5, [1, 0.75, 0.5, 0.25])],
)
def test_rank_times_a_report_factor_with_a_cap(factor, expected):
    klass = cohort([1, 2, 30, 31], higher=False)
    marks = {"report": Marked(factor)}
    assert grades(preset("rank_and_report", []), klass, marks=marks) == expected


def test_linear_from_the_hard_baseline_to_the_second_best_team():
    baselines = {"easy": 0.5, "hard": 0.7}
    klass = cohort([0.99, 0.9, 0.75, 0.7, 0.69], baselines)
    assert grades(preset("to_second_best", baselines), klass) == [100, 100, 70, 60, 0]


def test_two_baselines_the_median_the_top_three_and_a_report():
    baselines = {"easy": 0.5, "hard": 0.7}
    klass = cohort([0.9, 0.89, 0.88, 0.87, 0.8, 0.75, 0.7, 0.6, 0.4], baselines)
    found = grades(preset("milestones", baselines), klass, marks={"report": Marked(40)})
    assert found == [100, 100, 100, 95, 90, 90, 90, 60, 40]


@pytest.mark.parametrize("count", [0, 1, 3, 12])
@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_valid_with_any_number_of_baselines(name, count):
    names = ["", *map(str, range(count))]
    scheme = read_scheme(PRESETS[name].scheme(names))
    check_scheme(scheme, True, names)
    assert scheme.points_possible > 0
