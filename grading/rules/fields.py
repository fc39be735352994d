"""The settings that rules have. One field checks a value, from the page or from JSON."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.forms import DecimalsField, MomentInput
from common.times import in_zone
from grading.rules.bars import Anchor, Bar
from grading.rules.numbers import LARGEST

MOST_ANCHORS = 20


class Number(DecimalsField):
    def __init__(self, min_value: float = 0, max_value: float = LARGEST, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)

    def to_python(self, value: Any) -> Any:
        try:
            number = super().to_python(value)
        except OverflowError:
            raise ValidationError(self.error_messages["invalid"]) from None
        if isinstance(value, bool):
            raise ValidationError(self.error_messages["invalid"])
        return number

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class Text(forms.CharField):
    default_validators = [RegexValidator("[\ud800-\udfff]", inverse_match=True)]

    def to_python(self, value: Any) -> str | None:
        if not isinstance(value, str | None):
            raise ValidationError(gettext("Enter text."))
        return super().to_python(value)


class Flag(forms.BooleanField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def to_python(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError(gettext("Enter true or false."))
        return value


class Moment(forms.DateTimeField):
    """With no offset, it is in the course's zone."""

    widget = MomentInput

    def to_python(self, value: Any) -> datetime | None:
        if value in self.empty_values:
            return None
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(value))
            # A date alone would be its first minute, where most people mean its last.
            if 1970 < moment.year < 3000 and ":" in str(value):
                return in_zone(moment, timezone.get_current_timezone()).astimezone(UTC)
        raise ValidationError(gettext("Give a date and a time, such as 2030-03-01T23:59."))


_SCORE = Number(-1e300, 1e300, error_messages={"required": _("Enter the score to reach.")})
_PLACE = forms.IntegerField(
    min_value=1, max_value=LARGEST, error_messages={"required": _("Enter the place to reach.")}
)
_NAME = Text(max_length=60, required=False)
_POINTS = Number(error_messages={"required": _("Enter the points of each anchor.")})


class BarField(forms.Field):
    def __init__(self, last: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.last = last  # whether the last place is on offer

    def to_python(self, value: Any) -> Bar | None:
        if value is None:
            return None
        match list(value.items()) if isinstance(value, Mapping) else None:
            case [("score", score)]:
                return Bar("score", _SCORE.clean(score))
            case [("baseline", str(name))]:
                return Bar("baseline", " ".join(_NAME.clean(name).split()))
            case [("place", place)]:
                return Bar("place", _PLACE.clean(place))
            case [("median", True)]:
                return Bar("median")
            case [("last", True)] if self.last:
                return Bar("last")
        shapes = '{"score": 0.8}, {"baseline": "name"}, {"median": true}, {"place": 3}'
        shapes += ', {"last": true}' * self.last
        raise ValidationError(gettext("Give one of these: %(shapes)s.") % {"shapes": shapes})


class AnchorsField(forms.Field):
    at = BarField(last=True)

    def to_python(self, value: Any) -> tuple[Anchor, ...]:
        if not isinstance(value, list) or not 2 <= len(value) <= MOST_ANCHORS:
            raise ValidationError(gettext("A line needs from 2 to 20 anchors."))
        if not all(isinstance(one, Mapping) and set(one) == {"at", "points"} for one in value):
            raise ValidationError(gettext("Each anchor has “at” and “points”."))
        return tuple(
            Anchor(self.at.clean(one["at"]), _POINTS.clean(one["points"])) for one in value
        )


class BaselinesField(forms.Field):
    def to_python(self, value: Any) -> tuple[str, ...]:
        if not value or not isinstance(value, list) or not all(isinstance(v, str) for v in value):
            raise ValidationError(gettext("Choose at least one baseline."))
        names = tuple(" ".join(_NAME.clean(name).split()) for name in value)
        if len(set(names)) < len(names):
            raise ValidationError(gettext("Name each baseline once."))
        return names
