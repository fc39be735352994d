from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


def _email(**options: Any) -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "username", "autocapitalize": "none"})
    return forms.EmailField(label=_("Email"), max_length=254, widget=widget, **options)


def _name(**options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "name"})
    return forms.CharField(label=_("Full name"), max_length=150, widget=widget, **options)


def _password(autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(strip=False, max_length=1000, widget=widget, **options)


def _new_password() -> forms.CharField:
    advice = _("At least 8 characters, and not a common one.")
    return _password("new-password", label=_("New password"), help_text=advice)


class EmailForm(forms.Form):
    email = _email()


class SignInForm(EmailForm):
    password = _password("current-password", label=_("Password"))


class NameForm(forms.Form):
    name = _name()


class SetPasswordForm(NameForm):
    password = _new_password()


class NewAccountForm(NameForm):
    email = _email()
    password = _new_password()


class ChangePasswordForm(forms.Form):
    current = _password("current-password", label=_("Current password"))
    password = _new_password()


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name of the new token"),
        max_length=100,
        help_text=_("Where you will use it, such as “laptop” or “Colab”."),
    )


class AddAccountForm(forms.Form):
    email = forms.EmailField(label=_("Email"), max_length=254)
    name = forms.CharField(label=_("Full name (optional)"), max_length=150, required=False)
    instructor = forms.BooleanField(
        label=_("Instructor: can create courses"), required=False, initial=True
    )


class RightsForm(forms.Form):
    is_active = forms.BooleanField(label=_("Can sign in"), required=False)
    is_instructor = forms.BooleanField(label=_("Instructor: can create courses"), required=False)
    is_admin = forms.BooleanField(label=_("Administrator: manages every account"), required=False)
