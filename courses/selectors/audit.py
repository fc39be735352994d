import re
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any

from django.apps import apps
from django.db.models import Field, QuerySet
from django.utils.functional import Promise
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from common.templatetags.pages import when
from courses.access import Access
from courses.models import AuditEvent, Enrolment, Role

CHANGES_SHOWN = 25
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)")
_STANDINGS = dict(Role.choices) | dict(Enrolment.Status.choices)

# What no one model's field names, and how to word a value that has parts. Apps add their own.
labels: dict[str, Any] = {
    "account": _("Account"),
    "adjustment": _("Adjustment"),
    "comment": _("Comment"),
    "files": _("Files"),
    "metric": _("Metric"),
    "name": _("Name"),
    "override": _("Override"),
    "params": _("Settings"),
    "published": _("Visible to students"),
    "role": _("Role"),
    "solution": _("Solution"),
    "status": _("Status"),
    "submissions": _("Submissions"),
    "value": _("Value"),
}
wordings: dict[str, Callable[[Any], str]] = {}


def events(access: Access, competition: str = "") -> QuerySet[AuditEvent]:
    access.require_staff()
    rows = access.course.events.select_related("actor")
    return rows.filter(competition=competition) if competition else rows


@cache
def _fields() -> dict[str, "Field[Any, Any]"]:
    """The site's labelled fields by name, so that the record says what the forms say."""
    found: dict[str, Field[Any, Any]] = {}
    for model in apps.get_models():
        if not model.__module__.startswith(("django.", "allauth.")):
            for field in model._meta.fields:
                if isinstance(field.verbose_name, Promise):
                    found.setdefault(field.name, field)
    return found


def _label(name: str) -> str:
    """Empty where the name is a person's."""
    field = _fields().get(name)
    return str(capfirst(labels.get(name) or (field.verbose_name if field else "")))


def _text(name: str, value: Any) -> str:
    if value in (None, "", [], {}):
        return "–"
    if name in wordings:
        return wordings[name](value)
    if isinstance(value, Mapping):
        return "\n".join(f"{_label(key) or key}: {_text(key, one)}" for key, one in value.items())
    if isinstance(value, list):
        return "; ".join(_text(name, one) for one in value)
    if isinstance(value, bool):
        return str(_("Yes") if value else _("No"))
    if isinstance(value, float):
        return f"{value:.12g}"
    if name.endswith(("_at", "_deadline", "_until")) and _TIME.fullmatch(str(value)):
        return when(datetime.fromisoformat(value))
    field = _fields().get(name)
    return str((dict(field.flatchoices) if field else _STANDINGS).get(value, value))


def changes(event: AuditEvent, most: int | None = None) -> tuple[list[tuple[str, str, str]], int]:
    """Rows of (what, before, after) in the reader's words, and how many more there are."""
    before, after = event.before, event.after
    names = [
        name for name in before | after if before.get(name) != after.get(name) or not _label(name)
    ]
    rows = [
        (_label(name) or name, _text(name, before.get(name)), _text(name, after.get(name)))
        for name in islice(names, most)
    ]
    return rows, len(names) - len(rows)
