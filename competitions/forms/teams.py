"""What staff fill in about teams."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.forms import MomentField
from competitions.models import Extension


class AssignmentForm(forms.Form):
    file = forms.FileField(
        label=_("Table of teams"),
        help_text=_("With a column “team”, and a column “email” or “student id”."),
    )


class ExtensionForm(forms.Form):
    # The page lists the choices itself: a thousand of them are slow in a widget.
    who = forms.RegexField(r"^(enrolment|team):\d{1,18}$", label=_("Student or team"))

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields |= forms.fields_for_model(
            Extension,
            fields=["closes_at", "extra_attempts", "extra_daily", "reason"],
            field_classes={"closes_at": MomentField},
        )

    def terms(self) -> dict[str, Any]:
        terms = dict(self.cleaned_data)
        kind, number = terms.pop("who").split(":")
        return terms | {f"{kind}_id": int(number)}
