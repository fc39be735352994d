"""OpenID Connect. allauth speaks the protocol; this decides whose account it is."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.services import users
from accounts.sessions import sign_in

log = logging.getLogger(__name__)


def _back(request: HttpRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("account_login")


def _refuse(request: HttpRequest, reason: str) -> NoReturn:
    raise ImmediateHttpResponse(_back(request, reason))


def _no_answer() -> str:
    return _("The sign-on service does not answer. Try again in a moment.")


start = require_POST(views.login)


def finish(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        response: HttpResponse = views.callback(request, provider_id)
    except OSError as error:  # allauth fetches the provider's configuration outside its own guard
        log.warning("Single sign-on did not finish (%s).", type(error).__name__)
        return _back(request, _no_answer())
    return response


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, login: SocialLogin, data: dict[str, Any]) -> Any:
        parts = filter(None, (data.get("first_name"), data.get("last_name")))
        login.user.name = data.get("name") or " ".join(parts)
        return login.user

    def pre_social_login(self, request: HttpRequest, login: SocialLogin) -> NoReturn:
        user = login.user if login.is_existing else self._first_visit(request, login)
        if not user.is_active:
            _refuse(request, _("This account is blocked. Ask the site's administrator."))
        raise ImmediateHttpResponse(sign_in(request, user, login.state.get("next", "/")))

    @transaction.atomic
    def _first_visit(self, request: HttpRequest, login: SocialLogin) -> User:
        proven = [address.email for address in login.email_addresses if address.verified]
        if not proven:
            _refuse(
                request,
                _(
                    "The sign-on service sent no verified email address. Tell the site's "
                    "administrator, who may need to set REFEREE_OIDC_TRUST_EMAIL."
                ),
            )
        user = users.account_for_owner(proven[0], login.user.name)
        if not user.name:
            users.rename(user, login.user.name[:150])
        login.account.user = user
        login.account.save()
        return user

    def on_authentication_error(self, request: HttpRequest, *args: Any, **details: Any) -> NoReturn:
        cause = type(details.get("exception")).__name__
        log.warning("Single sign-on did not finish (%s, %s).", details.get("error"), cause)
        if isinstance(details.get("exception"), OSError):
            _refuse(request, _no_answer())
        _refuse(request, _("Single sign-on was cancelled or did not finish. Try again."))
