"""The scheme's form. It edits a draft: the scheme's JSON, valid or not, as it was typed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import MISSING
from datetime import datetime
from typing import Any

from django import forms
from django.http import QueryDict

from grading.forms.widgets import AnchorsInput, BarInput, baseline_label
from grading.rules.base import RULES, Rule
from grading.rules.fields import AnchorsField, BarField, BaselinesField, Moment
from grading.rules.schemes import MOST_COMPONENTS, Scheme, path
from grading.rules.settings import settings_of

Draft = dict[str, Any]
Errors = Mapping[str, Sequence[str]]


class SettingsForm(forms.Form):
    """Draws the settings of a rule, or of the scheme itself. The rules do the checking."""

    use_required_attribute = False

    def __init__(
        self, kind: type[Rule | Scheme], baselines: Sequence[str], index: int | None = None
    ) -> None:
        super().__init__(prefix="scheme" if index is None else f"c{index}")
        self.kind, self.index, self.settings = kind, index, settings_of(kind)
        for one in self.settings:
            field = self.fields[one.name] = deepcopy(one.field)
            field.initial = None if one.default is MISSING else one.default
            if isinstance(field, BarField):
                field.widget = BarInput(baselines, field.last)
            elif isinstance(field, AnchorsField):
                field.widget = AnchorsInput(baselines, index or 0)
            elif isinstance(field, BaselinesField):
                choices = [(name, baseline_label(name)) for name in baselines]
                field.widget = forms.CheckboxSelectMultiple(choices=choices)

    def read(self, data: QueryDict) -> Draft:
        typed = {}
        for one in self.settings:
            value = self.fields[one.name].widget.value_from_datadict(
                data, {}, self.add_prefix(one.name)
            )
            # A box that was emptied goes back to its default, where it cannot be left empty.
            if value not in (None, "") or one.default is MISSING or not one.field.required:
                typed[one.name] = value
        return typed

    def show(self, values: Draft, errors: Errors) -> None:
        self.initial = dict(values)
        for name, field in self.fields.items():
            if isinstance(field, Moment):
                self._show_moment(name, field, values.get(name) or "")
            if texts := errors.get(name if self.index is None else path(self.index, name)):
                self.errors[name] = self.error_class(texts)

    def _show_moment(self, name: str, field: Moment, text: str) -> None:
        with suppress(ValueError):
            moment = self.initial[name] = datetime.fromisoformat(text)
            if moment.second:  # else saving the form would move 23:59:59 to 23:59:00
                field.widget.format = "%Y-%m-%dT%H:%M:%S"

    @property
    def rule(self) -> dict[str, Any]:
        return about(self.kind)

    @property
    def main(self) -> list[forms.BoundField]:
        return self._group(advanced=False)

    @property
    def advanced(self) -> list[forms.BoundField]:
        return self._group(advanced=True)

    @property
    def advanced_in_use(self) -> bool:
        return any(
            one.errors or one.field.has_changed(one.field.initial, one.value())
            for one in self.advanced
        )

    def _group(self, advanced: bool) -> list[forms.BoundField]:
        chosen = (self[one.name] for one in self.settings if one.advanced == advanced)
        return [field for field in chosen if not field.is_hidden]


def about(rule: Any) -> dict[str, Any]:
    """For a template, which would try to call the class."""
    return {"name": rule.name, "title": rule.title, "summary": rule.summary}


def read_draft(data: QueryDict, baselines: Sequence[str]) -> Draft:
    names = [name for name in data.getlist("rule") if name in RULES][: MOST_COMPONENTS + 1]
    components = [
        {"rule": name, **SettingsForm(RULES[name], baselines, index).read(data)}
        for index, name in enumerate(names)
    ]
    return {"components": components, **SettingsForm(Scheme, baselines).read(data)}


def forms_for(
    draft: Draft, baselines: Sequence[str], errors: Errors
) -> tuple[list[SettingsForm], SettingsForm]:
    """One for each component, and one for the scheme."""
    components = []
    for index, values in enumerate(draft["components"]):
        components.append(SettingsForm(RULES[values["rule"]], baselines, index))
        components[-1].show(values, errors)
    whole = SettingsForm(Scheme, baselines)
    whole.show(draft, errors)
    return components, whole
