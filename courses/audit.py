"""The record of staff actions."""

from collections.abc import Mapping
from typing import Any

from courses.access import Access
from courses.models import AuditEvent
from scoring.messages import Message


def record(
    access: Access,
    action: Message,
    *,
    reason: str = "",
    before: Mapping[str, Any] | None = None,
    after: Mapping[str, Any] | None = None,
) -> AuditEvent:
    """Call this inside the transaction that makes the change."""
    return AuditEvent.objects.create(
        course=access.course,
        competition=access.scope,
        actor=access.user,
        action=action.to_json(),
        reason=reason,
        before=before or {},
        after=after or {},
    )
