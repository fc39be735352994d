"""Values that no route can use, refused before any of them reaches a database."""

import math
import re
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.errors import HttpError
from pydantic import BaseModel

# The most that JSON carries exactly. Times a page's size, it is still a 64-bit offset.
LARGEST_INTEGER = 2**53
DEEPEST = 20
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _fault(value: object) -> str | None:
    match value:
        case str() if _UNSTORABLE.search(value):
            return _("Text cannot hold a NUL character or half a surrogate pair.")
        case int() if abs(value) > LARGEST_INTEGER:
            return _("This number is too large.")
        case float() if not math.isfinite(value):
            return _("Give a finite number.")
        case datetime() if not 1900 <= value.year <= 3000:
            return _("Give a date between the years 1900 and 3000.")
    return None


def require_storable(value: object, name: str = "", depth: int = 0) -> None:
    too_deep = _("This is nested too deeply.") if depth > DEEPEST else None
    if fault := too_deep or _fault(value):
        raise HttpError(422, f"{name}: {fault}")
    if isinstance(value, BaseModel):
        value = dict(value)
    if isinstance(value, dict):
        for key, inner in value.items():
            require_storable(key, name, depth + 1)
            require_storable(inner, str(key)[:60], depth + 1)
    elif isinstance(value, list | tuple):
        for inner in value:
            require_storable(inner, name, depth + 1)


def storable_only(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def checked(request: HttpRequest, **values: Any) -> Any:
        require_storable(values)
        return view(request, **values)

    return checked
