"""Taking values out of a TOML table. Each fault names its file and key."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.refusals import reasons
from scoring.messages import Refused

CONFIG = "competition.toml"

_WANTED = {
    bool: gettext_lazy("Write true or false, without quotes."),
    int: gettext_lazy("Write a whole number, without quotes."),
    float: gettext_lazy("Write a number, without quotes."),
    str: gettext_lazy("Write text in quotes."),
    datetime: gettext_lazy("Write a date and a time, such as 2030-05-17 23:59:00."),
    list: gettext_lazy("Write a list."),
    dict: gettext_lazy("Write a table."),
}


class Fault(ValidationError):
    """It has said where it is."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))


def at(key: str, text: object) -> str:
    return f"{CONFIG}: {key}: {text}"


@contextmanager
def blaming(where: str, prefix: str = "") -> Iterator[None]:
    """A refusal that names a field is about the key `prefix` + field. Others are about `where`."""
    try:
        yield
    except Fault:
        raise
    except (ValidationError, Refused) as error:
        by_field = getattr(error, "message_dict", None) or {NON_FIELD_ERRORS: reasons(error)}
        raise Fault(
            *(
                f"{where}: {text}" if name == NON_FIELD_ERRORS else at(prefix + name, text)
                for name, texts in by_field.items()
                for text in texts
            )
        ) from None


def checked(value: Any, kind: type, key: str) -> Any:
    if kind is float and type(value) is int:
        return float(value)
    # A date alone would mean the start of that day, which is seldom the deadline meant.
    if kind is datetime and isinstance(value, str) and ":" in value:
        with suppress(ValueError):
            return datetime.fromisoformat(value)
    if type(value) is not kind:
        raise Fault(at(key, _WANTED[kind]))
    return value


def as_json(value: Any, key: str, depth: int = 0) -> Any:
    """With times as text, and nothing that a database would refuse."""
    if depth > 10:
        raise Fault(at(key, _("This is nested too deeply.")))
    match value:
        case dict():
            return {
                as_json(name, key): as_json(inner, f"{key}.{name}".lstrip("."), depth + 1)
                for name, inner in value.items()
            }
        case list():
            return [as_json(inner, f"{key}[{n}]", depth + 1) for n, inner in enumerate(value)]
        case bool():
            return value
        case int() | float() if not abs(value) <= (2**53 if isinstance(value, int) else 1e308):
            raise Fault(at(key, _("This number is too large.")))
        case str() if "\0" in value:
            raise Fault(at(key, _("Text cannot hold a NUL character.")))
        case date() if not isinstance(value, datetime):
            raise Fault(at(key, _WANTED[datetime]))
        case int() | float() | str():
            return value
    return value.isoformat()


class Table:
    def __init__(self, values: Any, key: str, known: Collection[str]) -> None:
        self.values: Mapping[str, Any] = checked(values, dict, key)
        self.prefix = f"{key}." if key else ""
        if unknown := [self._unknown(name, known) for name in self.values if name not in known]:
            raise Fault(*unknown)

    def _unknown(self, name: str, known: Collection[str]) -> str:
        if near := get_close_matches(name.lower(), known, 1, 0.75):
            text = _("There is no such key. Did you mean %(name)s?") % {"name": near[0]}
        elif self.prefix:
            text = _(
                "This table takes only %(names)s. The competition's settings go above the first "
                "[table]."
            ) % {"names": ", ".join(known)}
        else:
            text = _("There is no such key. There are: %(names)s.") % {"names": ", ".join(known)}
        return at(self.prefix + name, text)

    def get(self, name: str, kind: type, default: Any = None) -> Any:
        if name not in self.values:
            return default
        return checked(self.values[name], kind, self.prefix + name)

    def need(self, name: str, kind: type) -> Any:
        if self.values.get(name, "") == "":
            raise Fault(at(self.prefix + name, _("This key is needed.")))
        return self.get(name, kind)
