"""The OpenAPI document."""

from functools import cache
from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema

DESCRIPTION = """
Make a token on [your account page](/account/), and send it as `Authorization: Bearer TOKEN`.
To try a route here, press **Authorize** and paste it.

Times are ISO 8601; one without an offset is in the course's time zone. A list that can be long
takes `page` and `page_size` (at most 1000), and replies with `items` and `count`.
"""

_ERROR = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
_REFUSAL = {
    "description": "Refused. `detail` says why.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
}


class DocumentedAPI(NinjaAPI):
    def get_openapi_schema(self, *, path_prefix: str | None = None, **more: Any) -> OpenAPISchema:
        return self._document(path_prefix)

    @cache  # noqa: B019 (the one instance lives as long as the process)
    def _document(self, path_prefix: str | None) -> OpenAPISchema:
        schema = super().get_openapi_schema(path_prefix=path_prefix)
        schema["components"]["schemas"]["Error"] = _ERROR
        for methods in schema["paths"].values():
            for operation in methods.values():
                operation["responses"]["4XX"] = _REFUSAL
                operation["tags"] = [tag.capitalize() for tag in operation.get("tags", ["other"])]
        return schema
