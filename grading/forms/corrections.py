from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.models import Correction
from grading.rules.fields import Number
from grading.rules.numbers import LARGEST


class CorrectionForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("change"),
        choices=[
            (Correction.Kind.ADJUSTMENT, _("Add these points (negative to deduct)")),
            (Correction.Kind.OVERRIDE, _("Replace the grade with this one")),
        ],
    )
    value = Number(-LARGEST, label=_("points"))
    reason = forms.CharField(
        label=_("reason"), max_length=500, help_text=_("The student sees it with the grade.")
    )

    def __init__(self, may_override: bool, **options: Any) -> None:
        super().__init__(**options)
        kind = self.fields["kind"]
        assert isinstance(kind, forms.ChoiceField)
        if not may_override:
            kind.choices = list(kind.choices)[:1]  # type: ignore[arg-type]
