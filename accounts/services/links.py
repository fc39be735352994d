"""Single-use links. Each is signed over a state that using it changes, so none is stored."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import users


class SpentLink(PermissionDenied):
    status = 410


@dataclass(frozen=True)
class LinkKind:
    route: str
    lifetime: timedelta

    def make(self, *facts: Any) -> str:
        key = signing.dumps(facts, salt=self.route)
        # Mail and chat programs end a link at a colon more often than at a dot.
        return absolute(reverse(self.route, args=[key.replace(":", ".")]))

    def read(self, key: str) -> list[Any] | None:
        try:
            return list(
                signing.loads(key.replace(".", ":"), salt=self.route, max_age=self.lifetime)
            )
        except signing.BadSignature:
            return None


FIRST_ADMIN = LinkKind("first_admin", timedelta(days=7))
PASSWORD = LinkKind("password_link", timedelta(days=14))
RESET = LinkKind("reset_link", timedelta(hours=2))
CONFIRMATION = LinkKind("confirmation_link", timedelta(days=3))


def absolute(path: str) -> str:
    return f"{settings.REFEREE_URL}{path}"


def first_admin_link() -> str | None:
    return None if User.objects.filter(is_admin=True).exists() else FIRST_ADMIN.make()


def check_first_admin_key(key: str) -> None:
    if User.objects.filter(is_admin=True).exists():
        raise SpentLink(_("This site already has its administrator. Sign in instead."))
    if FIRST_ADMIN.read(key) is None:
        raise SpentLink(_("This link is incomplete or too old. Restart the server for a new one."))


@transaction.atomic
def create_first_admin(key: str, email: str, name: str, password: str) -> User:
    # There may be no user to lock yet, so simultaneous tries queue on the row of the user type.
    ContentType.objects.select_for_update().get(pk=ContentType.objects.get_for_model(User).pk)
    check_first_admin_key(key)
    user = users.account_for_owner(email, name)
    user.is_admin = user.is_instructor = True
    user.name = name or user.name
    users.set_password(user, password)
    return user


def _state(user: User) -> str:
    state = f"{user.password} {user.email}"
    return salted_hmac("password link", state, algorithm="sha256").hexdigest()[:16]


def password_link(user: User, kind: LinkKind = PASSWORD) -> str:
    return kind.make(user.pk, _state(user))


def account_of_link(kind: LinkKind, key: str) -> User:
    user_id, state = kind.read(key) or (0, "")
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or state != _state(user):
        raise SpentLink(_("This link has been used or is too old. Sign in, or ask for a new one."))
    return user


@transaction.atomic
def use_password_link(kind: LinkKind, key: str, name: str, password: str) -> User:
    User.objects.select_for_update().get(pk=account_of_link(kind, key).pk)
    user = account_of_link(kind, key)
    users.set_password(user, password)
    users.rename(user, name or user.name)
    if not user.email_verified:
        user.tokens.all().delete()  # they may belong to someone who only typed the address
        if kind == RESET and not users.verified_account(user.email):
            users.mark_verified(user)
    return user


def confirm_email(user: User, key: str) -> None:
    """Only from inside the account: else a click would vouch for whoever typed the address."""
    if account_of_link(CONFIRMATION, key) != user:
        raise PermissionDenied(_("This link is for another account. Sign in with that one."))
    if not user.email_verified:
        users.mark_verified(user)
