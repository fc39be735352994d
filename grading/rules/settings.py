"""Dataclasses whose attributes carry the form field that checks, draws and documents them."""

from collections.abc import Mapping
from dataclasses import MISSING, field, fields
from datetime import datetime
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _


class Setting(NamedTuple):
    name: str
    field: forms.Field
    default: Any  # MISSING where it must be given
    advanced: bool


def setting(checker: forms.Field, default: Any = MISSING, *, advanced: bool = False) -> Any:
    return field(default=default, metadata={"field": checker, "advanced": advanced})


def settings_of(kind: Any) -> list[Setting]:
    return [
        Setting(one.name, one.metadata["field"], one.default, one.metadata["advanced"])
        for one in fields(kind)
        if one.metadata
    ]


def read_settings(kind: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """The checked values, or an error for each setting at fault. A typo is never ignored."""
    known = {one.name: one for one in settings_of(kind)}
    unknown = _("This setting does not exist. The settings are: %(names)s.")
    errors: dict[str, Any] = {
        ascii(name)[1:-1][:40]: unknown % {"names": ", ".join(known)}
        for name in given
        if name not in known
    }
    values = {}
    for name, one in known.items():
        if name not in given and one.default is not MISSING:
            continue
        try:
            value = one.field.clean(given.get(name))
        except ValidationError as error:
            errors[name] = error.messages
        else:
            values[name] = value
    if errors:
        raise ValidationError(errors)
    return values


def write_settings(holder: Any) -> dict[str, Any]:
    return {one.name: _to_json(getattr(holder, one.name)) for one in settings_of(holder)}


def _to_json(value: Any) -> Any:
    if hasattr(value, "to_json"):
        return value.to_json()
    if isinstance(value, tuple):
        return [_to_json(one) for one in value]
    return value.isoformat() if isinstance(value, datetime) else value
