"""How a service says no, and how that reaches a page or the API.

Services raise Django's ValidationError (bad input) or PermissionDenied (not allowed, or not now),
OverLimit, or the scoring library's Refused.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.forms import BaseForm
from django.utils.translation import gettext

from scoring.messages import Message, Refused


class OverLimit(PermissionDenied):
    status = 429


class TooLarge(PermissionDenied):
    status = 413


class Unavailable(PermissionDenied):
    """Our fault: the request was fine and can be sent again."""

    status = 503


REFUSALS = (ValidationError, PermissionDenied, Refused)


def say(message: Message | Mapping[str, Any]) -> str:
    """A live or stored message, in the reader's language."""
    live = message if isinstance(message, Message) else Message.from_json(message)
    return live.render(gettext)


def status_of(error: Exception) -> int:
    return getattr(error, "status", 403 if isinstance(error, PermissionDenied) else 400)


def reasons(error: Exception, *, name_fields: bool = False) -> list[str]:
    if isinstance(error, Refused):
        return [say(message) for message in error.messages]
    if not isinstance(error, ValidationError):
        return [str(error) or gettext("You are not allowed to do this.")]
    if not (name_fields and hasattr(error, "error_dict")):
        return error.messages
    return [
        text if name == NON_FIELD_ERRORS else f"{name}: {text}"
        for name, texts in error.message_dict.items()
        for text in texts
    ]


@contextmanager
def shown_on(form: BaseForm) -> Iterator[None]:
    """Turn a service's refusal into errors on the form, beside their fields where it has them."""
    try:
        yield
    except REFUSALS as error:
        by_field = getattr(error, "message_dict", None) or {NON_FIELD_ERRORS: reasons(error)}
        for name, texts in by_field.items():
            form.add_error(name if name in form.fields else None, ValidationError(texts))
