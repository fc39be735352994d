"""Sending a submission exactly once, and waiting for its score."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from referee_client import config
from referee_client.errors import RefereeError, Unreachable, UsageError
from referee_client.multipart import Attachment, Form
from referee_client.progress import StatusLine
from referee_client.results import PENDING, Result
from referee_client.site import Site, route
from referee_client.text import _

UNANSWERED_SECONDS = 24 * 3600


def attach(predictions: Any, name: str = "submission.csv") -> Attachment:
    """A path, or a frame or series of pandas or Polars."""
    if isinstance(predictions, (str, os.PathLike)):
        path = Path(predictions).expanduser()
        return Attachment(path.name, path)
    frame = predictions.to_frame() if hasattr(type(predictions), "to_frame") else predictions
    if hasattr(type(frame), "write_csv"):
        return Attachment(name, frame.write_csv().encode())
    if not hasattr(type(frame), "to_csv"):
        raise UsageError(_("Submit a file's path, or a data frame with the ids and predictions."))
    # An index with a name holds the ids. One without only numbers the rows.
    ids_in_index = any(level and level not in frame.columns for level in frame.index.names)
    return Attachment(name, frame.to_csv(index=ids_in_index).encode())


@contextmanager
def _request_key(site: Site, competition: str, form: Form) -> Iterator[str]:
    """Kept on disk until the site answers, so that running the command again is safe too."""
    request = f"{site.url} {site.token} {competition} {form.fingerprint()}"
    note = config.folder() / "unanswered" / hashlib.sha256(request.encode()).hexdigest()
    key = os.urandom(16).hex()
    with suppress(OSError):
        if note.exists() and time.time() - note.stat().st_mtime < UNANSWERED_SECONDS:
            key = note.read_text() or key
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(key)
    answered = False
    try:
        yield key
        answered = True
    except RefereeError as error:
        answered = not isinstance(error, Unreachable)
        raise
    finally:
        if answered:
            with suppress(OSError):
                note.unlink()


def send(site: Site, competition: str, form: Form) -> Result:
    with _request_key(site, competition, form) as key:
        path = route("competitions", competition, "submissions")
        return Result(site.call("POST", path, form, {"Idempotency-Key": key}))


def wait_for(site: Site, submission_id: int, seconds: float | None, quiet: bool) -> Result:
    line, started = StatusLine(quiet), time.monotonic()
    try:
        while True:
            result = Result(site.get(route("submissions", submission_id)))
            waited = time.monotonic() - started
            if result.status not in PENDING or (seconds is not None and waited >= seconds):
                return result
            place = result.data.get("place_in_queue")
            line.show(_("Place in the queue: %(n)d") % {"n": place} if place else _("Scoring..."))
            # Quick at first; gentle on a site that has a whole class waiting.
            time.sleep(min(0.03 + waited / 8, 3))
    except Unreachable as error:
        message = _("Submission %(id)d was received, so do not send it again. %(cause)s")
        raise Unreachable(message % {"id": submission_id, "cause": error}) from None
    finally:
        line.wipe()
