"""Which settings make sense together."""

import math
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.times import in_zone
from competitions.models import SETTINGS, Competition


def checked_time(value: datetime, name: str, competition: Competition) -> datetime:
    """A time with no offset is in the course's zone."""
    if not 2000 <= value.year <= 2200:
        raise ValidationError({name: _("Give a date between the years 2000 and 2200.")})
    return in_zone(value, competition.course.zone)


def apply_settings(competition: Competition, values: Mapping[str, Any]) -> None:
    """Set them on the object, or raise ValidationError."""
    for name, value in values.items():
        if name not in SETTINGS:
            raise ValidationError({name: _("There is no such setting.")})
        if value is None and not Competition._meta.get_field(name).null:
            raise ValidationError({name: _("This setting cannot be empty.")})
        if isinstance(value, datetime):
            value = checked_time(value, name, competition)
        setattr(competition, name, value)
    checked = {*SETTINGS} if competition.pk else {*SETTINGS, "slug"}
    competition.full_clean(exclude={field.name for field in competition._meta.fields} - checked)
    if competition.opens_at and competition.opens_at >= competition.closes_at:
        raise ValidationError({"closes_at": _("The deadline must come after the opening time.")})
    if not math.isfinite(competition.irreducible_error or 0):
        raise ValidationError({"irreducible_error": _("Enter a number.")})
