"""The scheme's form, filled in as a browser would."""

import pytest

from grading.rules.base import RULES
from grading.rules.presets import PRESETS
from grading.rules.schemes import read_scheme
from grading.selectors.schemes import baseline_names, scheme_json, scheme_of
from tests.grading.parts import REPORT, Typed, line, threshold
from tests.support.contest import solution

PAGE = "/c/houses/grades/scheme/"


class Editor:
    def __init__(self, client):
        self.client, self.reply = client, client.get(PAGE)

    def press(self, button="", path=PAGE, **typed):
        changes = {name.replace("__", "-"): value for name, value in typed.items()}
        self.reply = self.client.post(
            path, Typed(self.reply.text).values | changes | {"do": button}
        )
        return self.reply


@pytest.fixture
def editor(graded, instructor, browse):
    return lambda: Editor(browse(instructor))


def test_each_preset_can_be_chosen_and_saved(graded, editor):
    for number in range(10):
        graded.baseline(f"b: {number}", 10 - number, 10 - number)
    names = baseline_names(graded.competition)
    for name, preset in PRESETS.items():
        form = editor()
        form.press(f"preset:{name}")
        assert form.press().status_code == 302
        assert scheme_of(graded.competition) == read_scheme(preset.scheme(names))


def test_every_rule_can_be_added_and_saved(graded, editor):
    form = editor()
    for name in RULES:
        form.press(f"add:{name}")
    assert form.press().status_code == 302
    assert [one.name for one in scheme_of(graded.competition).components] == list(RULES)


@pytest.mark.parametrize("language", ["en", "es"])
def test_opening_and_saving_changes_nothing(graded, editor, language):
    checkpoint = threshold(score=1e-7) | {"rule": "checkpoint", "by": "2030-06-01T23:59:59-04:00"}
    saved = graded.scheme(
        checkpoint | {"tolerance": 0.25, "ties_count": False},
        line(({"score": 1234.5}, 0.5), ({"baseline": ""}, 1), ({"place": 2}, 2), below=0),
        REPORT | {"key": "old-name", "per": "student", "min": -2.5},
        floor=None,
        cap=7.5,
        provisional=False,
    )
    form = editor()
    form.client.cookies["django_language"] = language
    form.press("up:0")
    assert form.press().status_code == 302
    assert scheme_json(graded.access()) == saved


def test_components_and_anchors_come_and_go(graded, editor):
    graded.scheme(REPORT, threshold(score=1), line(({"score": 9}, 0), ({"score": 1}, 9)))
    form = editor()
    for button in ("up:2", "remove:0", "anchor:0", "unanchor:0:0", "remove:9"):
        form.press(button)
    form.press(c0__anchors__1__points="4")
    first, second = scheme_json(graded.access())["components"]
    assert first["anchors"] == line(({"score": 1}, 9), ({"median": True}, 4))["anchors"]
    assert second["rule"] == "threshold"


def test_an_error_names_its_field_and_keeps_what_was_typed(graded, editor):
    saved = graded.scheme(threshold(score=1), threshold(score=2))
    form = editor()
    reply = form.press(c0__points="12", c1__points="-3")
    assert "Component 2, points: " in reply.text
    assert 'id="id_c1-points_error"' in reply.text
    assert Typed(reply.text).values["c0-points"] == ["12"]
    assert scheme_json(graded.access()) == saved


def test_the_distribution_follows_the_form_and_saves_nothing(graded, editor):
    for score, name in enumerate("abcd"):
        graded.play(name, score, score)
    saved = graded.scheme(threshold(score=0))
    reply = editor().press(path=f"{PAGE}preview/", c0__bar__number="2")
    assert reply.context["distribution"][:5] == (4, 7.5, 10, 0, 10)
    assert scheme_json(graded.access()) == saved


def test_a_tolerance_is_suggested_once_a_worker_has_computed_it(graded, editor, jobs):
    graded.scheme(threshold(baseline=""))
    form = editor()
    jobs.hold()
    graded.revise(solution=solution(private_shift=1))
    assert "Working out" in form.press("tolerance:0").text
    jobs.run()
    form.press("tolerance:0")
    jobs.run()
    assert "one standard error of the baseline “Constant”" in form.press("tolerance:0").text
    form.press()
    assert 1 < scheme_of(graded.competition).components[0].tolerance < 3
