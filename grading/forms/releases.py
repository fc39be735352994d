from django import forms
from django.utils.translation import gettext_lazy as _


class ReleaseForm(forms.Form):
    reason = forms.CharField(label=_("reason, for the record"), max_length=500, required=False)
    despite_doubts = forms.BooleanField(label=_("release anyway"), required=False)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
