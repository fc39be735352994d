"""API tokens."""

import secrets
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Token, User
from common.prepared import prepared


def _digest(secret: str) -> str:
    # The secret is random and long, so a fast hash is enough.
    return sha256(secret.encode(errors="replace")).hexdigest()


def create_token(user: User, name: str) -> str:
    """Return the secret, which cannot be shown again."""
    if not name.strip():
        raise ValidationError({"name": _("Name the token after where you will use it.")})
    secret = f"ref_{secrets.token_hex(20)}"
    token = Token(user=user, name=name.strip(), digest=_digest(secret), ending=secret[-4:])
    token.clean_fields(exclude=["user"])
    token.save()
    return secret


def revoke_token(user: User, token_id: int) -> None:
    get_object_or_404(user.tokens, pk=token_id).delete()


@prepared
def _owners(digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=digest, is_active=True)


def owner_of(secret: str) -> User | None:
    return next(iter(_owners(_digest(secret))), None)


def find(secret: str) -> Token:
    return Token.objects.get(digest=_digest(secret))
