"""The root of the REST API: authentication, errors, and each app's routes."""

from ninja import Swagger

from accounts.api import TokenAuth
from referee.rest.errors import handle_errors
from referee.rest.inputs import storable_only
from referee.rest.schema import DESCRIPTION, DocumentedAPI

api = DocumentedAPI(
    title="Referee",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=TokenAuth(),
    # With no validator, the page calls on no other host.
    docs=Swagger({"validatorUrl": None, "docExpansion": "none", "tagsSorter": "alpha"}),
)
handle_errors(api)
api.add_decorator(storable_only)

for app in (
    "accounts",
    "courses",
    "competitions",
    "runs",
    "grading",
    "terminal",
    "analysis",
    "catalogue",
    "review",
):
    api.add_router("", f"{app}.api.router")
api.add_router("", "referee.status.views.router")
