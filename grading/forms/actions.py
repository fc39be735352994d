"""What the buttons of the scheme's form do to the draft. Nothing is saved."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from grading.forms.editor import Draft
from grading.forms.widgets import baseline_label
from grading.rules.base import RULES
from grading.rules.fields import Moment
from grading.rules.numbers import as_typed
from grading.rules.presets import PRESETS
from grading.rules.settings import settings_of
from grading.selectors.tolerance import suggest_tolerance


class Done(NamedTuple):
    draft: Draft
    component: int | None = None  # the one that the notice is about, or that was added
    notice: str = ""
    again: str = ""  # an action to repeat in a moment


def act(access: CompetitionAccess, draft: Draft, action: str, baselines: Sequence[str]) -> Done:
    components = draft["components"]
    numbered = {str(index): index for index in range(len(components))}
    match action.split(":"):
        case ["preset", name] if name in PRESETS:
            return _preset(name, baselines)
        case ["add", name] if name in RULES:
            components.append(_new_component(access, name))
            return Done(draft, len(components) - 1)
        case ["remove", index] if index in numbered:
            del components[numbered[index]]
        case ["up", index] if numbered.get(index):
            components.insert(numbered[index] - 1, components.pop(numbered[index]))
        case ["anchor", index] if index in numbered:
            anchor = {"at": {"median": True}, "points": ""}
            components[numbered[index]].get("anchors", []).append(anchor)
        case ["unanchor", index, row] if index in numbered:
            anchors = components[numbered[index]].get("anchors", [])
            anchors[:] = [one for number, one in enumerate(anchors) if str(number) != row]
        case ["tolerance", index] if index in numbered:
            return _tolerance(access, draft, numbered[index], baselines)
    return Done(draft)


def _preset(name: str, baselines: Sequence[str]) -> Done:
    preset, notice = PRESETS[name], ""
    if len(baselines) < preset.baselines:
        notice = _(
            "This preset was made for %(wanted)s baselines, and the competition has %(found)s. It "
            "uses those. You can add more under Scoring."
        ) % {"wanted": preset.baselines, "found": len(baselines)}
    return Done(preset.scheme(baselines), notice=notice)


def _new_component(access: CompetitionAccess, name: str) -> Draft:
    component = {"rule": name, **deepcopy(dict(RULES[name].example))}
    for one in settings_of(RULES[name]):
        if isinstance(one.field, Moment):
            component[one.name] = access.competition.closes_at.isoformat(timespec="minutes")
    return component


def _tolerance(
    access: CompetitionAccess, draft: Draft, index: int, baselines: Sequence[str]
) -> Done:
    """From the component's own baseline, or else from the strongest."""
    component = draft["components"][index]
    own = [component.get("bar", {}).get("baseline"), *component.get("baselines", [])]
    name = ([one for one in baselines if one in own] or baselines)[-1]
    suggestion = suggest_tolerance(access, name, component.get("board", "public"))
    if suggestion.pending:
        return Done(draft, index, _("Working out the standard error…"), f"tolerance:{index}")
    values = {"name": baseline_label(name)}
    if suggestion.value is None:
        return Done(draft, index, _("The baseline “%(name)s” has no standard error.") % values)
    component["tolerance"] = as_typed(suggestion.value)
    notice = _(
        "The tolerance is now one standard error of the baseline “%(name)s”: its score would vary "
        "by about this much on other test rows."
    )
    return Done(draft, index, notice % values)
