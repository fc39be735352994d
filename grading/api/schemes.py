from dataclasses import MISSING
from typing import Any, Literal

from ninja import Field, Router, Schema
from pydantic import BaseModel, ConfigDict

from accounts.requests import SignedInRequest
from common.schemas import Text
from competitions.access import open_competition
from grading.api.grades import GradesOut, grades_out
from grading.explaining import worded
from grading.rules.base import RULES
from grading.rules.presets import PRESETS
from grading.rules.settings import settings_of
from grading.selectors.gradebook import gradebook_of
from grading.selectors.schemes import baseline_names, checked_scheme, scheme_json
from grading.selectors.tolerance import suggest_tolerance
from grading.services.schemes import set_scheme

router = Router(tags=["grades"])


class SchemeBody(BaseModel):  # a Schema would drop the extra keys
    """Beside these: floor, cap, decimals, out_of and provisional."""

    model_config = ConfigDict(extra="allow")

    components: list[dict[str, Any]] = Field(description="See /grading/rules for their settings.")


class SettingOut(Schema):
    name: str
    label: str
    required: bool
    default: Any
    choices: list[str]


class RuleOut(Schema):
    rule: str
    title: str
    summary: str
    example: dict[str, Any]
    settings: list[SettingOut]


class PresetOut(Schema):
    name: str
    title: str
    summary: str
    scheme: dict[str, Any]


class ToleranceOut(Schema):
    status: Literal["pending", "ready"]
    tolerance: float | None = Field(description="Null where there is no standard error.")


def _given(body: SchemeBody) -> dict[str, Any]:
    return {"components": body.components, **(body.model_extra or {})}


@router.get("/competitions/{slug}/grading", response=dict[str, Any])
def get_scheme(request: SignedInRequest, slug: str) -> dict[str, Any]:
    return scheme_json(open_competition(request.user, slug))


@router.put("/competitions/{slug}/grading", response=dict[str, Any])
def put_scheme(
    request: SignedInRequest, slug: str, body: SchemeBody, reason: Text = ""
) -> dict[str, Any]:
    """Replaces the scheme, and returns it with its defaults. No components means no grades."""
    return set_scheme(open_competition(request.user, slug), _given(body), reason)


@router.post("/competitions/{slug}/grading/preview", response=GradesOut)
def preview_scheme(request: SignedInRequest, slug: str, body: SchemeBody) -> dict[str, Any]:
    """The grades that this scheme would give. Nothing is saved."""
    access = open_competition(request.user, slug)
    access.require_staff()
    return grades_out(gradebook_of(access, scheme=checked_scheme(access.competition, _given(body))))


@router.get("/competitions/{slug}/grading/presets", response=list[PresetOut])
def list_presets(request: SignedInRequest, slug: str) -> list[PresetOut]:
    """Each with this competition's baselines filled in."""
    access = open_competition(request.user, slug)
    access.require_staff()
    baselines = baseline_names(access.competition)
    return [
        PresetOut(
            name=name, title=str(one.title), summary=str(one.summary), scheme=one.scheme(baselines)
        )
        for name, one in PRESETS.items()
    ]


@router.get("/competitions/{slug}/grading/tolerance", response=ToleranceOut)
def get_tolerance(
    request: SignedInRequest,
    slug: str,
    baseline: Text = "",
    board: Literal["private", "public", "mean"] = "private",
) -> ToleranceOut:
    """One standard error of a baseline. With no name, of the constant one."""
    found = suggest_tolerance(open_competition(request.user, slug), baseline, board)
    return ToleranceOut(status="pending" if found.pending else "ready", tolerance=found.value)


@router.get("/grading/rules", response=list[RuleOut])
def list_rules(request: SignedInRequest) -> list[RuleOut]:
    return [
        RuleOut(
            rule=name,
            title=worded(rule.title),
            summary=str(rule.summary),
            example={"rule": name, **rule.example},
            settings=[
                SettingOut(
                    name=one.name,
                    label=str(one.field.label),
                    required=one.default is MISSING,
                    default=None if one.default is MISSING else one.default,
                    choices=[value for value, _label in getattr(one.field, "choices", [])],
                )
                for one in settings_of(rule)
            ],
        )
        for name, rule in RULES.items()
    ]
