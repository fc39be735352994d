from collections.abc import Mapping
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from courses.access import Access
from courses.models import AuditEvent

CHANGES_SHOWN = 25


def events(access: Access, competition: str = "") -> QuerySet[AuditEvent]:
    access.require_staff()
    rows = access.course.events.select_related("actor")
    return rows.filter(competition=competition) if competition else rows


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {_text(each)}" for name, each in value.items())
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    return "–" if value in (None, "") else str(value)


def changes(event: AuditEvent, most: int | None = None) -> tuple[list[tuple[str, str, str]], int]:
    """Rows of (what, before, after), and how many more there are."""
    names = event.before | event.after
    rows = [
        (name, _text(event.before.get(name)), _text(event.after.get(name)))
        for name in islice(names, most)
    ]
    return rows, len(names) - len(rows)
