"""Housekeeping."""

import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from common.sweeps import sweep
from referee.models import Heartbeat

EVERY_SECONDS = 3600
STALE = timedelta(days=1)

_next_tidying = 0.0


@sweep
def tidy_now_and_then() -> None:
    global _next_tidying
    if time.monotonic() >= _next_tidying:
        _next_tidying = time.monotonic() + EVERY_SECONDS
        tidy()


def tidy() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    Heartbeat.objects.filter(seen_at__lt=now - STALE).delete()
    # What was on its way up when a web process was killed.
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).glob("*.upload*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < (now - STALE).timestamp():
                path.unlink()
