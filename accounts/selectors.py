from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from accounts.models import Letter, User
from accounts.services.administration import require_admin

M = TypeVar("M", bound=Model)
_ACCENTS = ("aáàâäã", "eéèêë", "iíìîï", "oóòôöõ", "uúùûü", "nñ", "cç")
_ANY_ACCENT = {letter: f"[{group}{group.upper()}]" for group in _ACCENTS for letter in group}


def search(rows: QuerySet[M], text: str, fields: Sequence[str]) -> QuerySet[M]:
    """Rows that have every word in some field. "munoz" finds "MUÑOZ", on both databases."""
    for word in text.replace("\0", "").lower()[:200].split()[:8]:
        pattern = "".join(
            _ANY_ACCENT.get(c, f"\\{c}" if c.isascii() and not c.isalnum() else c) for c in word
        )
        rows = rows.filter(reduce(or_, (Q(**{f"{name}__iregex": pattern}) for name in fields)))
    return rows


def accounts_for(admin: User, text: str = "") -> QuerySet[User]:
    require_admin(admin)
    accounts = User.objects.order_by("-is_admin", "-is_instructor", "email", "pk")
    return search(accounts, text, ["name", "email"])


def unsent_letters(admin: User) -> QuerySet[Letter]:
    require_admin(admin)
    return Letter.objects.exclude(fault="").defer("body").order_by("-pk")
