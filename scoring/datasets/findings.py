"""What the check before publishing reports."""

from dataclasses import dataclass
from typing import Literal

from scoring.messages import Message


@dataclass(frozen=True)
class Finding:
    """A "block" stops publishing. `file` is the published file at fault, if there is one."""

    level: Literal["block", "warn"]
    message: Message
    file: str | None = None
