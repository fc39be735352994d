"""A whole scheme, to and from JSON."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from math import prod
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from grading.rules.base import RULES, Effect, Rule
from grading.rules.fields import Flag, Number
from grading.rules.manual import Manual
from grading.rules.numbers import LARGEST, MOST_DECIMALS, half_up
from grading.rules.settings import read_settings, setting, settings_of, write_settings

MOST_COMPONENTS = 40


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """With no components, the competition is not graded."""

    components: tuple[Rule, ...] = ()
    floor: float | None = setting(
        Number(
            -LARGEST,
            label=_("floor"),
            required=False,
            help_text=_("Who never submits still gets 0."),
        ),
        0.0,
    )
    cap: float | None = setting(Number(label=_("cap"), required=False), None)
    decimals: int = setting(
        forms.IntegerField(
            label=_("decimals"),
            min_value=0,
            max_value=MOST_DECIMALS,
            help_text=_("Halves round up."),
        ),
        2,
    )
    out_of: float | None = setting(
        Number(
            label=_("out of"),
            required=False,
            help_text=_("Leave empty for the most that the scheme gives."),
        ),
        None,
    )
    provisional: bool = setting(
        Flag(label=_("show students the scheme and their provisional points")), True
    )

    @cached_property
    def manual(self) -> list[Manual]:
        return [rule for rule in self.components if isinstance(rule, Manual)]

    @property
    def baselines(self) -> set[str]:
        return {name for rule in self.components for name in _baselines_of(rule)}

    @cached_property
    def stages(self) -> dict[Effect, list[int]]:
        """The positions of the components that give points, multiply and adjust."""
        return {
            effect: [index for index, rule in enumerate(self.components) if rule.effect is effect]
            for effect in (Effect.POINTS, Effect.FACTOR, Effect.ADJUSTMENT)
        }

    @property
    def dates(self) -> frozenset[datetime]:
        return frozenset(date for rule in self.components for date in rule.dates)

    @cached_property
    def points_possible(self) -> float:
        if self.out_of is not None:
            return self.out_of
        points, factors = (
            [rule.most for rule in self.components if rule.effect is effect]
            for effect in (Effect.POINTS, Effect.FACTOR)
        )
        most = sum(points) * prod(factors)
        return half_up(most if self.cap is None else min(most, self.cap), self.decimals)

    def to_json(self) -> dict[str, Any]:
        return {"components": [rule.to_json() for rule in self.components], **write_settings(self)}


def _baselines_of(rule: Rule) -> list[str]:
    return [bar.value for bar in rule.bars if bar.kind == "baseline"]


def path(index: int, name: str) -> str:
    """How an error names a component's setting."""
    return f"components[{index}].{name}"


def read_scheme(given: Any) -> Scheme:
    """Raises ValidationError, keyed by the path of each setting at fault."""
    if not isinstance(given, Mapping) or not isinstance(given.get("components"), list):
        raise ValidationError({"components": gettext("Give a list of components.")})
    if len(given["components"]) > MOST_COMPONENTS:
        raise ValidationError({"components": gettext("A scheme can have 40 components.")})
    errors: dict[str, Any] = {}
    rules, settings = [], {}
    for index, component in enumerate(given["components"]):
        try:
            rules.append(_read_rule(component))
        except ValidationError as error:
            errors |= {path(index, name): texts for name, texts in error.message_dict.items()}
    try:
        settings = read_settings(Scheme, {k: v for k, v in given.items() if k != "components"})
    except ValidationError as error:
        errors |= error.message_dict
    if errors:
        raise ValidationError(errors)
    return Scheme(components=_with_keys(rules), **settings)


def _read_rule(given: Any) -> Rule:
    name = given.get("rule") if isinstance(given, Mapping) else None
    if not isinstance(name, str) or name not in RULES:
        text = gettext("Choose one of these rules: %(names)s.") % {"names": ", ".join(RULES)}
        raise ValidationError({"rule": text})
    kind = RULES[name]
    return kind(**read_settings(kind, {k: v for k, v in given.items() if k != "rule"}))


def _with_keys(rules: list[Rule]) -> tuple[Rule, ...]:
    taken = {rule.key for rule in rules if isinstance(rule, Manual)}
    for index, rule in enumerate(rules):
        if isinstance(rule, Manual) and not rule.key:
            stem = slugify(rule.label)[:40] or "mark"
            offered = [stem, *(f"{stem}-{number}" for number in range(2, len(rules) + 2))]
            key = next(one for one in offered if one not in taken)
            taken.add(key)
            rules[index] = replace(rule, key=key)
    return tuple(rules)


def check_scheme(scheme: Scheme, higher_is_better: bool, baselines: Collection[str]) -> None:
    """Whether the settings fit each other and this competition."""
    errors: dict[str, Any] = {}
    keys = set()
    for index, rule in enumerate(scheme.components):
        try:
            rule.check(higher_is_better)
        except ValidationError as error:
            errors |= {path(index, name): texts for name, texts in error.message_dict.items()}
        if missing := [name for name in _baselines_of(rule) if name not in baselines]:
            first = next(one.name for one in settings_of(rule) if not one.advanced)
            text = gettext(
                "There is no baseline named “%(name)s”. Add it first, or choose another."
            )
            errors[path(index, first)] = text % {"name": missing[0]}
        if isinstance(rule, Manual):
            if rule.key in keys:
                errors[path(index, "key")] = gettext("Another manual mark has this key.")
            keys.add(rule.key)
    if scheme.components and all(rule.effect is not Effect.POINTS for rule in scheme.components):
        errors["components"] = gettext("Add a component that gives points.")
    for name, limit in (("floor", scheme.floor), ("cap", scheme.cap)):
        if limit is not None and half_up(limit, scheme.decimals) != limit:
            errors[name] = gettext("This has more decimals than grades are rounded to.")
    if scheme.floor is not None and scheme.cap is not None and scheme.cap <= scheme.floor:
        errors["cap"] = gettext("The cap must be above the floor.")
    if errors:
        raise ValidationError(errors)


def shift_dates(given: Mapping[str, Any], by: timedelta) -> dict[str, Any]:
    """The same scheme for a later term: its checkpoints move with the deadline."""
    scheme = read_scheme(given)
    moved = []
    for rule in scheme.components:
        values = {one.name: getattr(rule, one.name) for one in settings_of(rule)}
        moved.append(replace(rule, **{k: v + by for k, v in values.items() if v in rule.dates}))
    return replace(scheme, components=tuple(moved)).to_json()
