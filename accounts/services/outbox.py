"""Mail goes through the database, so a slow or broken mail server never fails a request."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

from django.core.mail import send_mail
from django.utils import timezone

from accounts.models import Letter

MOST_TRIES = 10  # the pauses double, to about 8 hours in all
LEASE = timedelta(minutes=5)
OVERDUE = timedelta(seconds=20)
FAILURES_KEPT = timedelta(days=7)

log = logging.getLogger(__name__)


def deliver(letter_ids: Iterable[int]) -> None:
    for letter in Letter.objects.filter(pk__in=letter_ids).order_by("pk"):
        row, now = Letter.objects.filter(pk=letter.pk), timezone.now()
        if not row.filter(ready_at__lte=now).update(ready_at=now + LEASE):
            continue
        try:
            send_mail(" ".join(letter.subject.split()), letter.body, None, [letter.to])
        except (OSError, ValueError) as error:
            log.warning("Letter %s was not sent (%s).", letter.pk, type(error).__name__)
            _put_off(letter, error)
        else:
            row.delete()


def _put_off(letter: Letter, error: Exception) -> None:
    tries, row = letter.tries + 1, Letter.objects.filter(pk=letter.pk)
    no_such_address = isinstance(error, SMTPRecipientsRefused) and all(
        code >= 500 for code, _ in error.recipients.values()
    )
    if no_such_address or tries >= MOST_TRIES:
        row.update(ready_at=None, body="", fault=str(error))
    else:
        ready_at = timezone.now() + timedelta(seconds=30 * 2**tries)
        row.update(ready_at=ready_at, tries=tries, fault=str(error))


def take_overdue() -> list[int]:
    """Letters that no worker has picked up. Each is reported again only after another wait."""
    now = timezone.now()
    ids = list(Letter.objects.filter(ready_at__lt=now - OVERDUE).values_list("pk", flat=True))
    if ids:
        Letter.objects.filter(pk__in=ids, ready_at__lt=now).update(ready_at=now)
    return ids


def forget_old_failures() -> None:
    old = Letter.objects.filter(ready_at=None, created_at__lt=timezone.now() - FAILURES_KEPT)
    if old.exists():  # a delete would take SQLite's write lock at every sweep
        old.delete()
