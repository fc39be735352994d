from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.forms import DecimalsField, MomentField
from competitions.models import SETTINGS, Competition

USUAL_DAYS = 14


def _fields(*names: str) -> dict[str, forms.Field]:
    """The model's labels and help. Its rules are the service's to apply."""
    times = ("opens_at", "closes_at", "reveal_at", "team_deadline", "attachments_until")
    made: dict[str, forms.Field] = forms.fields_for_model(
        Competition,
        fields=names,
        field_classes={**dict.fromkeys(times, MomentField), "irreducible_error": DecimalsField},
        widgets={"description": forms.Textarea({"rows": 8})},
    )
    return made


class BasicsForm(forms.Form):
    """What a new competition needs besides its data and metric."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields |= _fields("title", "slug", "description", "closes_at", "kind")
        self.fields["slug"].required = False
        last_day = timezone.localtime() + timedelta(days=USUAL_DAYS)
        self.fields["closes_at"].initial = last_day.replace(hour=23, minute=59, tzinfo=None)

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "slug"}


class SettingsForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason for the change"),
        required=False,
        max_length=500,
        help_text=_("Optional. It goes in the course's record."),
    )

    def __init__(self, competition: Competition, **arguments: Any) -> None:
        super().__init__(initial=forms.model_to_dict(competition, SETTINGS), **arguments)
        self.fields |= _fields(*SETTINGS)

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data if name in SETTINGS}
