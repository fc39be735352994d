"""Logs that can be shared: they say where a fault lies, and quote no link, key or label."""

import copy
import logging
import re
import traceback

from django.core.exceptions import ImproperlyConfigured
from django.db.utils import InterfaceError, OperationalError
from kombu.exceptions import KombuError

# Their texts describe the machine. Any other error may quote the value that caused it.
_QUOTABLE = (
    ImportError,
    ImproperlyConfigured,
    InterfaceError,
    KombuError,
    OperationalError,
    OSError,
)
_PASSWORD_IN_URL = re.compile(r"(://[^/\s:]*:)\S+@")
_SINGLE_USE_LINK = re.compile(r"/link/[^\s\"']+")


def _chain(error: BaseException | None) -> list[BaseException]:
    """The error and those that led to it, the earliest first."""
    errors: list[BaseException] = []
    while error is not None and error not in errors:
        errors.insert(0, error)
        error = error.__cause__ or error.__context__
    return errors


def _describe(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    text = f": {error}" if isinstance(error, _QUOTABLE) else ""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{name}{text}"


class DiscreetFormatter(logging.Formatter):
    def __init__(self, details: bool = False) -> None:
        super().__init__("%(asctime)s %(levelname)s [%(processName)s] %(message)s")
        self.details = details

    def format(self, record: logging.LogRecord) -> str:
        if self.details:
            return super().format(record)
        record = copy.copy(record)
        message = record.getMessage()
        errors = _chain(record.exc_info[1] if record.exc_info else None)
        for error in errors:
            message = message.replace(repr(error), type(error).__name__)
        record.msg, record.args, record.exc_info = message, None, None
        record.exc_text = "\nwhich led to\n".join(map(_describe, errors))
        text = _PASSWORD_IN_URL.sub(r"\1***@", super().format(record))
        return _SINGLE_USE_LINK.sub("/link/***", text)
