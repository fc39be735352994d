"""Signing a browser in, however its user proved who they are."""

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.models import User
from accounts.services.throttle import KNOWN_BROWSER

YEAR = 365 * 24 * 3600


def local_address(request: HttpRequest, wanted: str) -> str:
    safe = url_has_allowed_host_and_scheme(wanted, request.get_host(), request.is_secure())
    return wanted if safe else "/"


def sign_in(request: HttpRequest, user: User, destination: str = "/") -> HttpResponse:
    login(request, user)
    response = HttpResponseRedirect(local_address(request, destination))
    response.set_signed_cookie(
        KNOWN_BROWSER,
        str(user.pk),
        max_age=YEAR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
