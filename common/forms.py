"""Every form is drawn by the same two templates."""

import re
from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting
from django.utils import timezone
from django.utils.translation import gettext as _

from common.times import in_zone


class StyledField(forms.BoundField):
    def build_widget_attrs(
        self, attrs: dict[str, Any], widget: forms.Widget | None = None
    ) -> dict[str, Any]:
        widget = widget or self.field.widget
        if isinstance(widget, forms.CheckboxInput | forms.RadioSelect):
            style = "form-check-input"
        else:
            style = "form-select" if isinstance(widget, forms.Select) else "form-control"
        style += " is-invalid" if self.errors else ""
        return {"class": style, **super().build_widget_attrs(attrs, widget)}


class Renderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"
    bound_field_class = StyledField


class DecimalsField(forms.FloatField):
    """Takes a decimal point or a decimal comma."""

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", value := value.strip()):
                raise ValidationError(
                    _("%(text)s can be read in two ways. Write %(whole)s or %(decimal)s."),
                    params={
                        "text": value,
                        "whole": value.replace(",", ""),
                        "decimal": value.replace(",", "."),
                    },
                )
            value = value.replace(",", ".")
        return super().to_python(value)


class MomentInput(forms.DateTimeInput):
    """A date and time in the active zone, which is the course's."""

    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M")


class MomentField(forms.DateTimeField):
    widget: Any = MomentInput

    def to_python(self, value: Any) -> datetime | None:
        # Django refuses the hour of a clock change, which in Chile holds 23:59.
        with timezone.override("UTC"):
            typed = super().to_python(value)
        if typed is None or not 1 < typed.year < 9999:
            return typed
        return in_zone(typed.replace(tzinfo=None), timezone.get_current_timezone())

    def has_changed(self, initial: Any, data: Any) -> bool:
        """The input drops seconds, and that is no change."""
        return bool(self.widget.format_value(self.prepare_value(initial)) != (data or None))


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [file for one in data or [None] if (file := clean_one(one, initial))]
