"""What can go wrong. Each kind has its own exit code."""

from __future__ import annotations

from referee_client.text import plain


class RefereeError(Exception):
    """The site would not take what was sent."""

    exit_code = 1

    def __init__(self, message: str) -> None:
        super().__init__("\n".join(map(plain, message.split("\n"))))

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]


class UsageError(RefereeError):
    exit_code = 2


class NotFound(UsageError):
    pass


class BadToken(RefereeError):
    exit_code = 3


class Unreachable(RefereeError):
    """No answer, or a fault of the site's. The same request may work later."""

    exit_code = 4


class NotAllowed(RefereeError):
    exit_code = 5


class OverLimit(NotAllowed):
    exit_code = 6


class NotScored(UserWarning):
    """A submission was rejected, or failed."""
