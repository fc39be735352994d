from datetime import UTC, datetime, timedelta
from math import prod

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.rules.base import RULES, Effect
from grading.rules.cases import Marked
from grading.rules.numbers import half_up
from grading.rules.schemes import check_scheme, read_scheme, shift_dates
from grading.rules.totals import Step
from tests.grading.parts import REPORT, cohort, explanation, grade_of, grades, line, threshold

DAY = timedelta(days=1)
FIRST, LAST, MEDIAN = {"place": 1}, {"last": True}, {"median": True}
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("name", RULES)
def test_every_rule_survives_json_and_explains_itself(name):
    given = {"components": [threshold(score=0), {"rule": name, **RULES[name].example}]}
    scheme = read_scheme(given)
    assert read_scheme(scheme.to_json()) == scheme
    assert str(scheme.components[1].describe()).endswith(".")
    best_by = {date: {4: 3.0} for date in scheme.dates}
    klass = cohort([1, 2, 3], {"": 2}, late={4: [(3, DAY)]}, best_by=best_by)
    result = grade_of(given, klass, 4)
    (step,) = [one for one in result.steps if one.label == scheme.components[1].heading]
    assert step.value == result.parts[1] <= scheme.components[1].most
    assert str(step.why).endswith(".")
    assert Step.from_json(step.to_json()) == step


@pytest.mark.parametrize(
    ("bar", "with_ties", "without"),
    [
        ({"score": 3}, [10, 10, 10, 0, 0], [10, 0, 0, 0, 0]),
        ({"baseline": "b"}, [10, 10, 10, 10, 0], [10, 10, 10, 0, 0]),
        (MEDIAN, [10, 10, 10, 0, 0], [10, 0, 0, 0, 0]),
        ({"place": 2}, [10, 10, 10, 0, 0], [10, 0, 0, 0, 0]),
        ({"place": 3}, [10, 10, 10, 0, 0], [10, 10, 10, 0, 0]),
        ({"place": 9}, [10] * 5, [10] * 5),
    ],
)
def test_thresholds_and_ties(bar, with_ties, without):
    klass = cohort([4, 3, 3 + 1e-15, 2, 1], {"b": 2})
    assert grades(threshold(**bar), klass) == with_ties
    assert grades(threshold(**bar) | {"ties_count": False}, klass) == without


@pytest.mark.parametrize(("board", "expected"), [("private", 30), ("public", 10), ("mean", 20)])
def test_a_component_reads_the_board_that_it_names(board, expected):
    rule = line(({"score": 0}, 0), ({"score": 10}, 100), board=board)
    assert grades(rule, cohort([(1, 3)])) == [expected]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_tolerance_is_the_same_for_everybody_and_eases_the_bar(sign):
    klass = cohort([sign * s for s in (0.79, 0.78, 0.77)], {"b": sign * 0.8}, higher=sign > 0)
    rule = threshold(baseline="b") | {"tolerance": 0.02}
    assert grades(rule, klass) == [10, 10, 0]
    assert "within the tolerance" in explanation(grade_of(rule, klass, 1))


@pytest.mark.parametrize("second_best", [0.7, 0.6])
def test_a_line_whose_anchors_meet_or_cross_is_a_threshold_at_the_fixed_one(second_best):
    rule = line(({"baseline": "hard"}, 4), ({"place": 2}, 6), below=0)
    klass = cohort([0.71, second_best, 0.5], {"hard": 0.7})
    assert grades(rule, klass) == [6, 6 if second_best == 0.7 else 0, 0]
    assert "threshold" in explanation(grade_of(rule, klass, 1))


def test_a_line_has_several_pieces_and_equal_scores_share_the_better_rank():
    pieces = line(({"score": 0}, 1), ({"score": 6}, 4), ({"score": 10}, 7))
    assert grades(pieces, cohort([-1, 3, 8, 11])) == [1, 2.5, 5.5, 7]
    assert grades(line((LAST, 0), (FIRST, 3), over="rank"), cohort([9, 5, 5, 1])) == [3, 2, 2, 0]


def test_provisional_points_do_not_spell_out_hidden_decimals():
    steep = line(({"score": 0.5}, 0), ({"score": 0.5001}, 100))
    assert grades(steep, cohort([0.500012], provisional=True)) == [10]
    assert grades(steep, cohort([0.500012])) == [12]


@pytest.mark.parametrize(
    ("penalty", "late", "expected"),
    [
        ({"amount": 10}, timedelta(seconds=1), 90),
        ({"amount": 10}, DAY, 90),
        ({"amount": 10}, DAY * 1.01, 80),
        ({"amount": 60}, DAY * 3, 0),
        ({"amount": 10, "limit": 25}, DAY * 5, 75),
        ({"amount": 10, "per": "once"}, DAY * 5, 90),
        ({"amount": 2, "per": "hour", "unit": "points"}, timedelta(minutes=150), 94),
        ({"amount": 10, "grace_minutes": 15}, timedelta(minutes=15), 100),
    ],
)
def test_late_penalties(penalty, late, expected):
    scheme = {"components": [threshold(100, score=0), {"rule": "late_penalty", **penalty}]}
    assert grade_of(scheme, cohort([], late={1: [(1, late)]}), 1).value == expected


def test_a_late_penalty_stops_at_everything_and_spares_the_adjustments():
    scheme = {"components": [threshold(100, score=0), {"rule": "late_penalty", "amount": 60}]}
    klass = cohort([], late={1: [(1, 2 * DAY)]})
    assert grade_of(scheme, klass, 1, adjustments=[Marked(5)]).value == 5


def test_a_factor_does_not_scale_a_deduction_in_points():
    factor = {"rule": "manual", "label": "Talk", "mode": "multiply", "max": 2}
    penalty = {"rule": "late_penalty", "amount": 10, "unit": "points"}
    scheme = {"components": [threshold(100, score=0), factor, penalty]}
    klass = cohort([], late={1: [(1, DAY)]})
    assert grade_of(scheme, klass, 1, marks={"talk": Marked(0.5)}).value == 40


def test_the_median_of_an_even_class_lies_between_the_middle_two():
    assert grades(threshold(median=True), cohort([4, 3, 2, 1])) == [10, 10, 0, 0]


@pytest.mark.parametrize("sign", [1, -1])
def test_baselines_are_counted_from_the_easiest(sign):
    baselines = {"hard": sign * 4, "easy": sign * 2}
    rule = {"rule": "steps", "baselines": list(baselines), "first": 1, "last": 2}
    klass = cohort([sign * score for score in (1, 3, 5)], baselines, higher=sign > 0)
    assert grades(rule, klass) == [0, 1, 2]


def test_disqualified_work_earns_nothing():
    assert grade_of(threshold(score=0), cohort([1]), 1, disqualified=True).value == 0


def test_who_never_submits_gets_zero_with_no_floor():
    scheme = {"components": [threshold(score=5), REPORT], "floor": 1}
    assert grades(scheme, cohort([1])) == [1]
    assert grade_of(scheme, cohort([1]), None).value == 0
    assert grade_of(scheme, cohort([1]), 2, marks={"report": Marked(40)}).value == 0
    assert grade_of(scheme, cohort([1]), None, override=Marked(4, "Ill")).value == 4


def test_a_missing_score_gives_no_grade_rather_than_a_wrong_one():
    result = grade_of(threshold(score=0), cohort([(1, None)]), 1)
    assert result.value is None
    assert "no private score yet" in explanation(result)


def test_halves_round_up():
    assert [half_up(2.675, 2), half_up(0.5, 0), half_up(76.5, 0), half_up(1.0049, 2)] == [
        *(2.68, 1, 77, 1)
    ]


SCORES = st.integers(0, 12).map(lambda quarter: quarter / 4)
BARS = [{"score": 1.5}, {"baseline": "b"}, MEDIAN, {"place": 2}]


@st.composite
def schemes(draw):
    low, high = draw(st.permutations(BARS))[:2]
    over = draw(st.sampled_from(["score", "rank"]))
    reach = threshold(**draw(st.sampled_from(BARS))) | {"ties_count": draw(st.booleans())}
    parts = [reach, line((low, 2), (high, 7), over=over, below=1), line((LAST, 0), (FIRST, 3))]
    return {"components": [*parts, {"rule": "late_penalty", "amount": 15}], "decimals": 4}


@quick
@given(schemes(), st.lists(SCORES, min_size=1, max_size=8), SCORES)
def test_a_better_score_never_gets_less_in_either_direction(scheme, scores, baseline):
    found = grades(scheme, cohort(scores, {"b": baseline}))
    ordered = [value for _, value in sorted(zip(scores, found, strict=True))]
    assert ordered == sorted(ordered)
    # Mirrored about the fixed bar, with lower now better.
    mirrored = cohort([3 - one for one in scores], {"b": 3 - baseline}, higher=False)
    assert grades(scheme, mirrored) == found


@quick
@given(schemes(), st.lists(SCORES, min_size=2, max_size=8), SCORES, SCORES)
def test_late_work_lowers_no_grade_and_moves_nobody_else(scheme, scores, baseline, sent):
    before = grades(scheme, cohort(scores, {"b": baseline}))
    late = {1: [(sent, DAY)], 50: [(3, DAY)]}
    after = grades(scheme, cohort(scores, {"b": baseline}, late=late))
    assert after[0] >= before[0]
    assert after[1:] == before[1:]


@quick
@given(schemes(), SCORES, st.integers(-5, 5), st.sampled_from([0.5, 1, 1.3]))
def test_the_lines_of_an_explanation_add_up_to_the_grade(scheme, score, adjustment, factor):
    report = {"rule": "manual", "label": "Talk", "mode": "multiply", "max": 2}
    scheme = scheme | {"components": [*scheme["components"], report], "floor": None}
    klass = cohort([1, 2], {"b": 1}, late={3: [(score, DAY)]})
    own = {"marks": {"talk": Marked(factor)}, "adjustments": [Marked(adjustment)]}
    result = grade_of(scheme, klass, 3, **own)
    points, factors, adjustments = (
        [step.value for step in result.steps if step.effect is effect]
        for effect in (Effect.POINTS, Effect.FACTOR, Effect.ADJUSTMENT)
    )
    assert result.value == pytest.approx(sum(points) * prod(factors) + sum(adjustments), abs=1e-4)


@pytest.mark.parametrize(
    ("component", "field"),
    [
        ({"rule": "curve"}, "rule"),
        (threshold(points=-1, score=1), "points"),
        (threshold(points=True, score=1), "points"),
        (threshold(score=1) | {"pointz": 3}, "pointz"),
        (threshold(score=1) | {"ties_count": "no"}, "ties_count"),
        (threshold(score=1) | {"board": "secret"}, "board"),
        (threshold(score=float("nan")), "bar"),
        (threshold(score=1, place=2), "bar"),
        (threshold(place=0), "bar"),
        (threshold(baseline="absent"), "bar"),
        (line((FIRST, 1)), "anchors"),
        (line((FIRST, 0), (LAST, 5)), "anchors"),
        (line(({"score": 1}, 9), ({"score": 2}, 0)), "anchors"),
        (line((LAST, 1), (FIRST, 5), below=3), "below"),
        (REPORT | {"mode": "multiply"}, "max"),
        ({"rule": "late_penalty", "amount": 150}, "amount"),
        ({"rule": "checkpoint", "bar": MEDIAN, "points": 1, "by": "soon"}, "by"),
    ],
)
def test_an_error_names_the_field(component, field):
    with pytest.raises(ValidationError) as caught:
        check_scheme(read_scheme({"components": [threshold(score=1), component]}), True, [""])
    assert list(caught.value.message_dict) == [f"components[1].{field}"]


def test_checkpoints_move_with_a_copy_for_next_term():
    rule = {"rule": "checkpoint", "bar": MEDIAN, "points": 1, "by": "2030-01-01T00:00:00Z"}
    moved = read_scheme(shift_dates({"components": [rule]}, DAY * 365))
    assert moved.dates == {datetime(2031, 1, 1, tzinfo=UTC)}
