from django import forms
from django.utils.translation import gettext_lazy as _

from runs.models import Allowance
from runs.services.labs import DEFAULT_FITS, FEWEST_FITS, MOST_FITS


class LimitsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Allowance
        fields = ["seconds", "memory_mb", "daily_labs"]


class LabForm(forms.Form):
    fits = forms.IntegerField(
        label=_("Training sets"),
        initial=DEFAULT_FITS,
        min_value=FEWEST_FITS,
        max_value=MOST_FITS,
        help_text=_("Your program runs once on each."),
    )


class MetricForm(forms.Form):
    file = forms.FileField(
        label=_("Script or notebook"), widget=forms.FileInput({"accept": ".py,.ipynb,.zip"})
    )
    higher_is_better = forms.TypedChoiceField(
        label=_("Which scores are better?"),
        choices=[("False", _("Lower, as for an error")), ("True", _("Higher, as for accuracy"))],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )
    reason = forms.CharField(
        label=_("Reason"), max_length=500, required=False, help_text=_("For the course's record.")
    )
