"""The outermost layers of a request."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import Error, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

Handler = Callable[[HttpRequest], HttpResponseBase]
OUTAGES = (OperationalError, InterfaceError)

log = logging.getLogger(__name__)


def health(get_response: Handler) -> Handler:
    """Answer /healthz ahead of the host and HTTPS checks, which a load balancer would fail."""

    def answer(request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            return get_response(request)
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1")
        except Error:
            return HttpResponse("no database\n", status=503, content_type="text/plain")
        return HttpResponse("ok\n", content_type="text/plain")

    return answer


def behind_proxy(get_response: Handler) -> Handler:
    """Referee speaks no TLS, so an https address means that a proxy stands in front."""
    if not settings.BEHIND_PROXY:
        raise MiddlewareNotUsed

    def unwrap(request: HttpRequest) -> HttpResponseBase:
        # Else a proxy that does not send the header would be redirected for ever.
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        # The proxy wrote the last address. Earlier ones are whatever the client claimed.
        if forwarded := request.META.get("HTTP_X_FORWARDED_FOR"):
            request.META["REMOTE_ADDR"] = forwarded.rpartition(",")[2].strip()
        return get_response(request)

    return unwrap


def database_away(request: HttpRequest, error: Exception) -> HttpResponse:
    """A 503 tells a client that the same request can be sent again."""
    log.error("The database failed a request (%s).", error)
    if request.path.startswith("/api/"):
        reason = _("The server cannot use its database. Try again in a moment.")
        response: HttpResponse = JsonResponse({"detail": reason}, status=503)
    else:
        response = HttpResponse(render_to_string("500.html"), status=503)
    response["Retry-After"] = "5"
    return response


class DatabaseOutage(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return database_away(request, error) if isinstance(error, OUTAGES) else None


class Compression(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        # A download keeps its length and its ranges, and a reply that fits a packet gains nothing.
        if not isinstance(response, HttpResponse) or len(response.content) < 1400:
            return response
        return super().process_response(request, response)
