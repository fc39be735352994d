"""Choosing the metric, its parameters and what is shown beside it."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.forms import DecimalsField
from competitions.models import CUSTOM, Solution
from competitions.services.preparing import MetricChoice
from scoring.metrics import METRICS, TASKS

PARAMETERS = ("positive", "quantile", "k", "payoff")


def _titles(task: str | None = None) -> list[tuple[str, str]]:
    return [(one.name, gettext(one.title)) for one in METRICS.values() if task in (None, one.task)]


class MetricForm(forms.Form):
    metric = forms.ChoiceField(label=_("Metric"))
    positive = forms.CharField(
        label=_("Positive class"),
        required=False,
        help_text=_("With two classes. Leave it empty for 1, true or yes."),
    )
    quantile = DecimalsField(label=_("Quantile"), required=False, initial=0.5)
    k = forms.IntegerField(label=_("Items that count in each list (k)"), required=False, initial=5)
    payoff = forms.CharField(
        label=_("Payoff table"),
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "class,lend,refuse\ngood,1,0\nbad,-5,0"}),
        help_text=_("Paste a table with a row for each true class and a column for each action."),
    )
    secondary = forms.MultipleChoiceField(
        label=_("Also show, without ranking by them"),
        required=False,
        choices=_titles,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *, offer_custom: bool = True, **arguments: Any) -> None:
        super().__init__(**arguments)
        groups = [(gettext(title), _titles(task)) for task, title in TASKS.items()]
        choices: list[Any] = [("", "—"), *(group for group in groups if group[1])]
        choices += [(CUSTOM, gettext("Custom metric"))] * offer_custom
        field = self.fields["metric"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def parameter_fields(self) -> Iterator[tuple[forms.BoundField, str]]:
        """Each with the metrics that it matters to."""
        for name in PARAMETERS:
            yield self[name], " ".join(one for one in METRICS if name in _parameters_of(one))

    def secondary_boxes(self) -> Iterator[tuple[Any, str]]:
        """Each with the metrics that it can be shown beside."""
        for box in self["secondary"].subwidgets:
            yield box, " ".join(one for one in METRICS if _fits(box.data["value"], one))

    def choice(self, current: Solution | None = None) -> MetricChoice:
        values = self.cleaned_data
        metric = values["metric"]
        if metric == CUSTOM:
            return MetricChoice(CUSTOM, higher_is_better=bool(current and current.higher_is_better))
        # The page hides what does not suit the metric, but the browser still sends it.
        secondary = [name for name in values["secondary"] if _fits(name, metric)]
        used = set().union(*map(_parameters_of, [metric, *secondary]))
        params = {name: values[name] for name in used if values[name] not in (None, "")}
        return MetricChoice(metric, params, secondary)


def _parameters_of(metric: str) -> set[str]:
    return {parameter.name for parameter in METRICS[metric].parameters}


def _fits(secondary: str, metric: str) -> bool:
    return secondary != metric and METRICS[secondary].can_accompany(METRICS[metric])


def metric_initial(solution: Solution) -> dict[str, Any]:
    initial = {"metric": solution.metric, "secondary": solution.secondary, **solution.params}
    if isinstance(table := initial.get("payoff"), Mapping):
        actions = list(next(iter(table.values())))
        rows = [[name, *map(gains.get, actions)] for name, gains in table.items()]
        csv.writer(text := io.StringIO()).writerows([["class", *actions], *rows])
        initial["payoff"] = text.getvalue()
    return initial
