"""A person's own account."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import ChangePasswordForm, NameForm, TokenForm
from accounts.requests import SignedInRequest
from accounts.services import links, mail, passwords, tokens, users
from common.refusals import shown_on
from common.requests import posted


def _page(request: SignedInRequest, **shown: Any) -> HttpResponse:
    context = {
        "name_form": NameForm(initial={"name": request.user.name}),
        "password_form": ChangePasswordForm(),
        "token_form": TokenForm(auto_id="token_%s"),
        "tokens": request.user.tokens.all(),
        "mail": settings.MAIL_ENABLED,
    }
    return render(request, "accounts/account.html", context | shown)


def _done(request: SignedInRequest, text: str) -> HttpResponse:
    messages.success(request, text)
    return redirect("account")


@login_required
def account(request: SignedInRequest) -> HttpResponse:
    form = NameForm(**posted(request), initial={"name": request.user.name})
    if form.is_valid():
        users.rename(request.user, form.cleaned_data["name"])
        return _done(request, _("Your name is saved."))
    return _page(request, name_form=form)


@login_required
def change_password(request: SignedInRequest) -> HttpResponse:
    form = ChangePasswordForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            passwords.change_password(request.user, **form.cleaned_data)
            update_session_auth_hash(request, request.user)
            return _done(request, _("Your password is changed, and other browsers are signed out."))
    return _page(request, password_form=form)


@login_required
@never_cache
def new_token(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(**posted(request), auto_id="token_%s")
    if form.is_valid():
        with shown_on(form):
            secret = tokens.create_token(request.user, form.cleaned_data["name"])
            return _page(request, secret=secret)
    return _page(request, token_form=form)


@login_required
@require_POST
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    tokens.revoke_token(request.user, token_id)
    return _done(request, _("The token is revoked."))


@login_required
@require_POST
def send_confirmation(request: SignedInRequest) -> HttpResponse:
    mail.send_confirmation(request.user)
    return _done(request, _("A confirmation link is on its way."))


@login_required
def confirm_email(request: SignedInRequest, key: str) -> HttpResponse:
    """The link needs the account's own session too, so following it may change something."""
    links.confirm_email(request.user, key)
    messages.success(request, _("Your address is confirmed."))
    return redirect("/")
