"""Every form is drawn by the same two templates."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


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


class MomentInput(forms.DateTimeInput):
    """A date and time in the active zone, which is the course's."""

    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M")
