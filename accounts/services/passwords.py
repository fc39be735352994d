"""Changing a password, and choosing one for a new account. Both count as guesses."""

from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import mail, throttle, users
from common.refusals import OverLimit


def change_password(user: User, current: str, password: str) -> None:
    if not user.has_usable_password():
        raise ValidationError(
            _("This account has no password. To get one, ask the site's administrator for a link.")
        )
    if not throttle.take_try(f"change {user.pk}", throttle.TRIES):
        raise OverLimit(_("Too many tries. Wait a few minutes."))
    if not user.check_password(current):
        raise ValidationError({"current": _("This is not your current password.")})
    users.set_password(user, password)


def refuse_twin(request: HttpRequest, email: str, password: str) -> None:
    """Of two accounts with one address and one password, only the first could ever sign in."""
    email = users.clean_email(email)
    users.refuse_if_owned(email)
    exists = User.objects.filter(email=email).exists()
    if exists and throttle.check_password(request, email, password):
        raise ValidationError(
            _("You already have an account with this address and password. Sign in with it.")
        )


def offer_confirmation(user: User) -> None:
    if settings.MAIL_ENABLED and not user.email_verified:
        with suppress(OverLimit):
            mail.send_confirmation(user)
