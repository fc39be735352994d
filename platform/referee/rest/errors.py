"""Every error is {"detail": "a sentence"}, whichever layer it comes from."""

import json
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from common.refusals import REFUSALS, reasons, status_of

Handler = Callable[[HttpRequest], HttpResponseBase]
MOST_FAULTS = 10


def _refused(request: HttpRequest, error: Any) -> HttpResponse:
    detail = " ".join(reasons(error, name_fields=True))
    return JsonResponse({"detail": detail}, status=status_of(error))


def _malformed(request: HttpRequest, error: Any) -> HttpResponse:
    faults = []
    for fault in error.errors[:MOST_FAULTS]:
        # The place starts with where the value was looked for, and the view's name for a body.
        source, *place = fault["loc"]
        name = ".".join(map(str, place[1:] if source == "body" else place)) or source
        faults.append(f"{name}: {fault['msg'].rstrip('.')}.")
    return JsonResponse({"detail": " ".join(faults)}, status=422)


def _unknown_token(request: HttpRequest, error: Any) -> HttpResponse:
    detail = _("Send a valid API token, in the header “Authorization: Bearer TOKEN”.")
    return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})


def handle_errors(api: NinjaAPI) -> None:
    for refusal in REFUSALS:
        api.add_exception_handler(refusal, _refused)
    api.add_exception_handler(ValidationError, _malformed)
    api.add_exception_handler(AuthenticationError, _unknown_token)


def as_json(get_response: Handler) -> Handler:
    """Middleware, for the errors that Django answers with a page: no such route, a fault..."""

    def reword(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if (
            response.status_code >= 400
            and request.path.startswith("/api/")
            and isinstance(response, HttpResponse)
            and "json" not in response.get("Content-Type", "")
        ):
            details = {
                400: _("The request is malformed, or its fields are too many or too large."),
                404: _("There is no such route. They are listed at /api/v1/docs."),
                500: _("The site failed through a fault of its own. Try again in a moment."),
            }
            detail = details.get(response.status_code, response.reason_phrase)
            response.content = json.dumps({"detail": detail})
            response["Content-Type"] = "application/json"
            response["Content-Length"] = len(response.content)
        return response

    return reword
