"""What students fill in."""

from django import forms
from django.utils.translation import gettext_lazy as _

from competitions.services.uploads import MESSAGE_LENGTH, Upload


class UploadForm(forms.Form):
    # An empty file is the scorer's to explain.
    file = forms.FileField(allow_empty_file=True)
    message = forms.CharField(
        label=_("Note"),
        required=False,
        max_length=MESSAGE_LENGTH,
        help_text=_("Optional. What you tried, so that you can tell your submissions apart."),
    )
    request_key = forms.CharField(required=False, widget=forms.HiddenInput)
    train_file = forms.FileField(
        label=_("Predictions for the training rows"),
        required=False,
        allow_empty_file=True,
        help_text=_("With the same columns. Referee reports your training error."),
    )
    complexity = forms.CharField(
        label=_("Model complexity"),
        required=False,
        help_text=_("Any number, such as a depth or a degree, to draw your errors against."),
    )
    train_scores = forms.CharField(
        label=_("Training score of each fold"),
        required=False,
        widget=forms.TextInput({"placeholder": "0.90, 0.92, 0.91, 0.93, 0.92"}),
    )
    validation_scores = forms.CharField(
        label=_("Validation score of each fold"),
        required=False,
        widget=forms.TextInput({"placeholder": "0.80, 0.82, 0.81, 0.79, 0.83"}),
    )

    def upload(self) -> Upload:
        return Upload(**self.cleaned_data)


class TeamNameForm(forms.Form):
    name = forms.CharField(label=_("Team name"), max_length=60)


class InviteForm(forms.Form):
    email = forms.CharField(label=_("Classmate's email"), max_length=254, widget=forms.EmailInput)
