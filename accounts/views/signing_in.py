"""Pages for people who are not signed in yet."""

from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import EmailForm, NewAccountForm, SetPasswordForm, SignInForm
from accounts.services import links, mail, throttle
from accounts.sessions import local_address, sign_in
from common.refusals import shown_on
from common.requests import posted


def single_sign_on(destination: str) -> dict[str, str] | None:
    """What accounts/_single_sign_on.html needs."""
    return {"name": settings.OIDC_NAME, "next": destination} if settings.OIDC_ISSUER else None


@never_cache
def login(request: HttpRequest) -> HttpResponse:
    destination = local_address(request, request.POST.get("next") or request.GET.get("next", ""))
    if request.user.is_authenticated and request.method == "GET":
        return HttpResponseRedirect(destination)
    form = SignInForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            if user := throttle.check_password(request, **form.cleaned_data):
                return sign_in(request, user, destination)
            form.add_error(None, _("The email or the password is wrong."))
    context = {"form": form, "next": destination, "sso": single_sign_on(destination)}
    return render(request, "accounts/login.html", context)


@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    if destination := request.POST.get("next"):
        return HttpResponseRedirect(local_address(request, destination))
    return redirect("account_login")


def forgot_password(request: HttpRequest) -> HttpResponse:
    form = EmailForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            mail.send_reset(form.cleaned_data["email"])
            messages.success(request, _("If that address has an account, a link is on its way."))
            return redirect("account_login")
    context = {"form": form, "mail": settings.MAIL_ENABLED}
    return render(request, "accounts/forgot_password.html", context)


@never_cache
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    links.check_first_admin_key(key)
    form = NewAccountForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            return sign_in(request, links.create_first_admin(key, **form.cleaned_data))
    return render(request, "accounts/first_admin.html", {"form": form})


@never_cache
def set_password(request: HttpRequest, key: str, kind: links.LinkKind) -> HttpResponse:
    owner = links.account_of_link(kind, key)
    form = SetPasswordForm(**posted(request), initial={"name": owner.name})
    if form.is_valid():
        with shown_on(form):
            return sign_in(request, links.use_password_link(kind, key, **form.cleaned_data))
    return render(request, "accounts/set_password.html", {"form": form, "owner": owner})
