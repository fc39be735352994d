from collections.abc import Iterable
from typing import Any

from competitions.work.judging import stored
from runs.models import Errand
from scoring.messages import Message


def finish(errand: Errand, status: str, errors: Iterable[Message] = (), /, **fields: Any) -> None:
    """Does nothing to an errand that has ended, or that a newer one has replaced."""
    waiting = type(errand)._default_manager.filter(pk=errand.pk, status=Errand.State.PENDING)
    waiting.update(status=status, errors=stored(errors), **fields)
