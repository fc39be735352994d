"""The root of the REST API: authentication, errors, and each app's routes."""

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from accounts.api import TokenAuth
from common.refusals import REFUSALS, reasons, status_of

api = NinjaAPI(title="Referee", version="1", urls_namespace="api", auth=TokenAuth())


def refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    assert isinstance(error, Exception)
    detail = " ".join(reasons(error, name_fields=True))
    return api.create_response(request, {"detail": detail}, status=status_of(error))


for refusal in REFUSALS:
    api.add_exception_handler(refusal, refuse)

for app in ("accounts", "courses", "competitions", "runs", "analysis"):
    api.add_router("", f"{app}.api.router")
api.add_router("", "referee.status.views.router")
