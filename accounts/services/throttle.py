"""Limits on guessing passwords and on asking for mail.

They count by account. A whole class may share one network address, so an address is never locked
out: one that fails often only gets fewer tries at each account.
"""

from datetime import timedelta
from hashlib import sha256

from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Attempt, User

WINDOW_MINUTES = 10
TRIES = 10
BUSY_ADDRESS = 300
TRIES_FROM_BUSY_ADDRESS = 3
KNOWN_BROWSER = "known_browser"


def _digest(name: str) -> str:
    return sha256(name.encode()).hexdigest()


def take_try(name: str, allowed: int, network_address: str = "") -> bool:
    """Count first and judge after, so that simultaneous tries cannot slip past the limit."""
    Attempt.objects.filter(at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    attempt = Attempt.objects.create(bucket=_digest(name), network_address=network_address)
    if Attempt.objects.filter(bucket=attempt.bucket).count() <= allowed:
        return True
    attempt.delete()
    return False


def check_password(request: HttpRequest, email: str, password: str) -> User | None:
    """A browser that has signed in before has its own tries, which nobody else can use up."""
    email = email.strip().lower()
    address = request.META.get("REMOTE_ADDR", "")[:64]
    owner = request.get_signed_cookie(KNOWN_BROWSER, None)
    known = bool(owner) and User.objects.filter(pk=int(owner or 0), email=email).exists()
    busy = not known and Attempt.objects.filter(network_address=address).count() >= BUSY_ADDRESS
    name = f"password {owner if known else ''} {email}"
    if not take_try(name, TRIES_FROM_BUSY_ADDRESS if busy else TRIES, address):
        raise ValidationError(
            _("Too many wrong passwords for this address. Try again in %(minutes)s minutes.")
            % {"minutes": WINDOW_MINUTES}
        )
    user = authenticate(request, email=email, password=password)
    if not isinstance(user, User):
        return None
    # Only this try is forgiven: else a second account with the same address could reset the count.
    newest = Attempt.objects.filter(bucket=_digest(name)).order_by("-id").values("pk")[:1]
    Attempt.objects.filter(pk__in=newest).delete()
    return user
