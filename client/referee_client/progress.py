"""A progress bar, where someone is watching."""

from __future__ import annotations

import shutil
import sys
import time

from referee_client.text import in_bytes, plain

_SECONDS_BETWEEN_DRAWS = 0.2


class StatusLine:
    """One line that is written over, and wiped at the end. A log file never gets it."""

    def __init__(self, quiet: bool) -> None:
        self.shown = not quiet and ("ipykernel" in sys.modules or sys.stderr.isatty())
        self.due = time.monotonic() + _SECONDS_BETWEEN_DRAWS
        self.width = 0

    def show(self, text: str) -> None:
        if self.shown and time.monotonic() >= self.due:
            self.due = time.monotonic() + _SECONDS_BETWEEN_DRAWS
            text = plain(text)[: shutil.get_terminal_size().columns - 1]
            print(f"\r{text:{self.width}}", end="", file=sys.stderr, flush=True)
            self.width = len(text)

    def wipe(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)
            self.width = 0


class Bar(StatusLine):
    def __init__(self, name: str, total: int, quiet: bool) -> None:
        super().__init__(quiet)
        self.name, self.total = name, total
        self.start_at(0)

    def start_at(self, done: int) -> None:
        self.done = self.first = done
        self.started = time.monotonic()

    def add(self, size: int) -> None:
        self.done += size
        if self.shown:
            share = min(self.done / max(self.total, 1), 1)
            speed = (self.done - self.first) / max(time.monotonic() - self.started, 0.001)
            self.show(
                f"{self.name[:24]} [{'#' * int(share * 20):-<20}] {share:4.0%} "
                f"{in_bytes(self.total)}, {in_bytes(speed)}/s"
            )
