"""Widgets that read and draw a setting in the shape that it has in JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from grading.rules.fields import MOST_ANCHORS


def baseline_label(name: str) -> str:
    return name or _("Constant")


class BarInput(forms.Widget):
    """A menu, and a number for the kinds that need one."""

    template_name = "grading/widgets/bar.html"

    def __init__(self, baselines: Sequence[str], last: bool = False) -> None:
        super().__init__()
        self.choices = [
            *(
                (f"baseline:{name}", _("Baseline: %(name)s") % {"name": baseline_label(name)})
                for name in baselines
            ),
            ("score", _("A score")),
            ("median", _("The class median")),
            ("place", _("A place")),
            *[("last", _("The last place"))] * last,
        ]

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        kind, _colon, baseline = data.get(name, "").partition(":")
        if kind in ("score", "place"):
            return {kind: data.get(f"{name}-number", "")}
        return {kind: baseline if kind == "baseline" else True}

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, None, attrs)
        kind, given = next(iter((value or {"median": True}).items()))
        context["widget"] |= {
            "choices": self.choices,
            "chosen": f"baseline:{given}" if kind == "baseline" else kind,
            "number": _typed(given) if kind in ("score", "place") else "",
        }
        return context


class AnchorsInput(forms.Widget):
    template_name = "grading/widgets/anchors.html"

    def __init__(self, baselines: Sequence[str], component: int) -> None:
        super().__init__()
        self.bar, self.component = BarInput(baselines, last=True), component

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        return [
            {
                "at": self.bar.value_from_datadict(data, files, f"{name}-{row}"),
                "points": data.get(f"{name}-{row}-points", ""),
            }
            for row in range(MOST_ANCHORS)
            if f"{name}-{row}" in data
        ]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, None, attrs)
        rows = []
        for row, anchor in enumerate(value or []):
            menu = {
                "id": f"id_{name}-{row}" if row else f"id_{name}",
                "aria-label": _("Anchor %(number)s") % {"number": row + 1},
            }
            bar = self.bar.get_context(f"{name}-{row}", anchor["at"], menu)["widget"]
            rows.append((bar, _typed(anchor["points"])))
        room = len(rows) < MOST_ANCHORS
        context["widget"] |= {"rows": rows, "component": self.component, "has_room": room}
        return context


def _typed(number: object) -> str:
    """Never localised: a number input takes a decimal point."""
    return str(number).removesuffix(".0")
