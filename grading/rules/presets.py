"""Schemes that real courses use, as starting points for the form."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from grading.rules.bars import CONSTANT

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Json = dict[str, Any]


class Preset(NamedTuple):
    title: "StrOrPromise"
    summary: "StrOrPromise"
    baselines: int  # how many it was made for
    build: Callable[[list[str]], Json]

    def scheme(self, names: Sequence[str]) -> Json:
        """With the strongest of these baselines, which come weakest first."""
        named = [name for name in names if name != CONSTANT]
        usable = named if len(named) >= self.baselines else list(names)
        return self.build(usable[-self.baselines :])


def _point_each(names: list[str]) -> Json:
    steps = {"rule": "steps", "baselines": names, "first": 1, "last": len(names)}
    return {"components": [steps | {"board": "public"}, steps | {"board": "private"}]}


def _staircase(names: list[str]) -> Json:
    first = 41 if len(names) > 1 else 100
    steps = {"rule": "steps", "baselines": names, "first": first, "last": 100, "ties_count": False}
    return {"components": [steps], "decimals": 0}


def _rank_and_report(names: list[str]) -> Json:
    anchors = [{"at": {"last": True}, "points": 0.5}, {"at": {"place": 1}, "points": 2}]
    line = {"rule": "line", "over": "rank", "anchors": anchors}
    report = {"rule": "manual", "label": gettext("Report"), "mode": "multiply"}
    return {"components": [line, report | {"min": 0.5, "max": 1.5}], "cap": 2.5}


def _to_second_best(names: list[str]) -> Json:
    anchors = [{"at": {"baseline": names[-1]}, "points": 60}, {"at": {"place": 2}, "points": 100}]
    return {"components": [{"rule": "line", "anchors": anchors, "below": 0}]}


def _milestones(names: list[str]) -> Json:
    return {
        "components": [
            {"rule": "threshold", "bar": {"baseline": names[0]}, "points": 20},
            {"rule": "threshold", "bar": {"baseline": names[-1]}, "points": 30},
            {"rule": "threshold", "bar": {"median": True}, "points": 5, "ties_count": False},
            {"rule": "threshold", "bar": {"place": 3}, "points": 5},
            {"rule": "manual", "label": gettext("Report"), "max": 40},
        ]
    }


PRESETS = {
    "point_each": Preset(
        _("A point a baseline"),
        _("A point for each of four baselines, on each board."),
        4,
        _point_each,
    ),
    "staircase": Preset(
        _("A staircase of baselines"),
        _("41 for beating the first of ten baselines, rising evenly to 100."),
        10,
        _staircase,
    ),
    "rank_and_report": Preset(
        _("Rank times report"),
        _("Linear in rank from 2 to 0.5, times a report factor of 0.5 to 1.5, capped at 2.5."),
        0,
        _rank_and_report,
    ),
    "to_second_best": Preset(
        _("Baseline to second best"),
        _("Linear from the hard baseline to the second-best team."),
        1,
        _to_second_best,
    ),
    "milestones": Preset(
        _("Milestones and a report"),
        _("20 and 30 for two baselines, 5 above the median, 5 for the top three, 40 by hand."),
        2,
        _milestones,
    ),
}
