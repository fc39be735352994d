"""The OpenAPI document."""

from functools import cached_property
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
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self._document

    @cached_property
    def _document(self) -> OpenAPISchema:
        schema = super().get_openapi_schema()
        schema["components"]["schemas"]["Error"] = _ERROR
        for methods in schema["paths"].values():
            for operation in methods.values():
                operation["responses"]["4XX"] = _REFUSAL
                operation["tags"] = [tag.capitalize() for tag in operation.get("tags", ["other"])]
        return schema
