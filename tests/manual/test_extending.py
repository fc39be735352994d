"""The manual's own metric, grade rule and custom metric work as it says."""

import pandas as pd
import pytest
from scipy.special import huber

from grading.rules.base import RULES
from scoring.answer_key import ScoringConfig, prepare
from scoring.judge import judge
from scoring.metrics import METRICS, regression
from scoring.statistics import ladder
from scoring.statistics.bootstrap import bootstrap
from tests.grading import test_rules
from tests.grading.parts import cohort, explanation, grade_of
from tests.manual.pages import blocks_of

pytestmark = pytest.mark.once


def python_of(page, file=None):
    blocks = [block for block in blocks_of(page) if block.language == "python"]
    (code,) = [block.code for block in blocks if block.file == file]
    return code


def test_the_example_metric(monkeypatch):
    module = dict(vars(regression))
    exec(python_of("architecture.md", "scoring/metrics/regression.py"), module)
    monkeypatch.setitem(METRICS, "huber", module["HUBER"])
    solution = b"id,y,Usage\n1,1,Public\n2,2,Public\n3,3,Private\n4,4,Private\n"
    key = prepare(solution, ScoringConfig("huber"))

    verdict = judge(key, b"id,y\n1,1.5\n2,5\n3,3\n4,2\n")

    assert verdict.public == pytest.approx(huber(1, [0.5, 3]).mean())
    assert verdict.private == pytest.approx(huber(1, [0, 2]).mean())
    (estimate,) = bootstrap(key, "public", [verdict.predictions], seed=0)
    assert estimate.interval == pytest.approx(huber(1, [0.5, 3]))
    assert ladder.supports("huber")


def test_the_example_rule(monkeypatch):
    monkeypatch.setitem(RULES, "taking_part", None)  # so that it is taken out afterwards
    exec(python_of("architecture.md", "grading/rules/taking_part.py"), {"__name__": __name__})

    grade = grade_of({"rule": "taking_part", "points": 7}, cohort([(0.25, 0.75)]), 1)

    assert grade.value == 7
    assert "The public score, 0.25000, counts." in explanation(grade)
    test_rules.test_every_rule_survives_json_and_explains_itself("taking_part")


def test_the_example_custom_metric():
    module = {}
    exec(python_of("sandbox.md"), module)
    solution = pd.DataFrame({"id": [1, 2], "y": [1, 2]})
    assert module["score"](solution, solution.assign(y=[2, 4]), "id") == 1.5
    with pytest.raises(module["ParticipantVisibleError"]):
        module["score"](solution, solution.assign(y=-1), "id")
