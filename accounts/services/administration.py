"""What only the site's administrators do to accounts."""

import logging

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import links, users

log = logging.getLogger(__name__)


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise PermissionDenied(_("Only the site's administrators can do this."))


def open_account(admin: User, user_id: int) -> User:
    require_admin(admin)
    return get_object_or_404(User, pk=user_id)


def add_account(admin: User, email: str, name: str, instructor: bool) -> tuple[User, str]:
    """Return the account, and the link with which its owner sets a password."""
    require_admin(admin)
    if users.verified_account(users.clean_email(email)):
        raise ValidationError(
            {"email": _("This address already has an account. Open it in the list to change it.")}
        )
    user = users.create_user(email, name=name, instructor=instructor)
    log.info("Account %s created account %s.", admin.pk, user.pk)
    return user, links.password_link(user)


@transaction.atomic
def update_account(
    admin: User,
    user_id: int,
    *,
    is_instructor: bool | None = None,
    is_admin: bool | None = None,
    is_active: bool | None = None,
) -> User:
    # Two administrators who demote each other at once must not both succeed.
    admins = User.objects.select_for_update(no_key=True).filter(is_admin=True, is_active=True)
    admin.is_admin = admin in list(admins.order_by("pk"))
    user = open_account(admin, user_id)
    if user == admin and False in (is_admin, is_active):
        raise ValidationError(_("You cannot shut yourself out. Ask another administrator."))
    given = {"is_instructor": is_instructor, "is_admin": is_admin, "is_active": is_active}
    changes = {name: value for name, value in given.items() if value is not None}
    for name, value in changes.items():
        setattr(user, name, value)
    user.save(update_fields=list(changes))
    log.info("Account %s changed account %s: %s.", admin.pk, user.pk, changes)
    return user


@transaction.atomic
def confirm_address(admin: User, user_id: int, email: str) -> User:
    """The administrator vouches that this address, perhaps a new one, is the holder's."""
    user = open_account(admin, user_id)
    email = users.clean_email(email)
    if not (user.email_verified and user.email == email):
        user.email = email
        users.mark_verified(user)
        log.info("Account %s confirmed the address of account %s.", admin.pk, user.pk)
    return user


def reset_link(admin: User, user_id: int) -> str:
    """The old password works until the link is used."""
    user = open_account(admin, user_id)
    if not user.is_active:
        raise ValidationError(_("This account is blocked. Let it sign in first."))
    log.info("Account %s made a password link for account %s.", admin.pk, user.pk)
    return links.password_link(user)
