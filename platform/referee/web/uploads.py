"""Refusing a request for its size, before any of its body is read."""

from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from accounts.api import TokenAuth
from accounts.models import User
from common.refusals import Unavailable
from courses.models import Role
from referee.web.middleware import OUTAGES, database_away

# Room for a form's other fields. Up to this size, the services' own checks are quick enough.
SMALL_BYTES = 2**20


def _in_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    if _in_api(request):
        return JsonResponse({"detail": reason}, status=status)
    return render(request, "403.html", {"reasons": [reason]}, status=status)


def _limit(request: HttpRequest, user: User) -> int:
    submitting = request.path.rstrip("/").endswith(("/submit", "/submissions"))
    if not submitting and user.enrolments.filter(role=Role.INSTRUCTOR).exists():
        return max(settings.MAX_DATA_BYTES, settings.MAX_PREDICTION_BYTES)
    return settings.MAX_PREDICTION_BYTES


class BodyLimit(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        try:
            return self._refusal(request)
        except OUTAGES as error:  # Django offers other middleware only the errors of views
            return database_away(request, error)

    def _refusal(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length and "HTTP_TRANSFER_ENCODING" in request.META:
            return refusal(request, 411, _("Send the request with a Content-Length header."))
        if not length.isdecimal() or int(length) <= SMALL_BYTES:
            return None
        user = TokenAuth()(request) if _in_api(request) else request.user
        if not isinstance(user, User):
            if _in_api(request):
                return refusal(request, 401, _("Send a valid API token."))
            return redirect_to_login(request.get_full_path())
        limit = _limit(request, user)
        if int(length) <= limit + SMALL_BYTES:
            return None
        reason = _("The upload is %(size)d MB, and the limit is %(limit)d MB.")
        sizes = {"size": round(int(length) / 2**20), "limit": limit // 2**20}
        return refusal(request, 413, reason % sizes)


class NoRoom(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            _(
                "The server has no room for this upload. Nothing was saved and no attempt was "
                "used. Try again in a moment, and tell your instructor if it lasts."
            )
        )


class DiskUploadHandler(TemporaryFileUploadHandler):
    """Says so when the disk cannot take an upload."""

    chunk_size = 2**18

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        try:
            super().new_file(*args, **kwargs)
        except OSError as error:
            raise NoRoom from error

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        try:
            self.file.write(raw_data)
            self.file.flush()
        except OSError as error:
            raise NoRoom from error
