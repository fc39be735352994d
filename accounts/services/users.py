"""Making accounts, and settling who owns an address."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from accounts.models import User

MAX_EMAIL_LENGTH = 254

# Sent with `user`. Courses, a layer above, answer by handing over the seats that wait for it.
email_proven = Signal()
renamed = Signal()  # also with `user`


def clean_email(text: str) -> str:
    email = text.strip().lower()
    try:
        validate_email(email if len(email) <= MAX_EMAIL_LENGTH else "")
    except ValidationError:
        raise ValidationError(
            _("“%(text)s” is not an email address.") % {"text": text[:80]}
        ) from None
    return email


def verified_account(email: str) -> User | None:
    return User.objects.filter(email=email, email_verified=True).first()


def refuse_if_owned(email: str) -> None:
    if verified_account(email):
        raise ValidationError(
            _("%(email)s already has an account. Sign in with it.") % {"email": email}
        )


@transaction.atomic
def mark_verified(user: User) -> None:
    refuse_if_owned(user.email)
    user.email_verified = True
    user.save()
    email_proven.send(User, user=user)


@transaction.atomic
def account_for_owner(email: str, name: str = "") -> User:
    """The account of someone who has proved that the address is theirs.

    If one account has merely typed it, that becomes theirs with its work, and every earlier way
    into it stops working: it may have been made by someone else.
    """
    email = clean_email(email)
    if user := verified_account(email):
        return user
    typed = list(User.objects.filter(email=email, is_active=True)[:2])
    user = typed[0] if len(typed) == 1 else User(email=email)
    if user.pk:
        user.tokens.all().delete()
    user.name = name.strip()[:150] or user.name
    user.set_unusable_password()
    mark_verified(user)
    return user


@transaction.atomic
def create_user(
    email: str,
    *,
    name: str = "",
    password: str | None = None,
    instructor: bool = False,
    admin: bool = False,
) -> User:
    """A verified account: the caller vouches for the address."""
    refuse_if_owned(clean_email(email))
    user = account_for_owner(email, name)
    user.set_password(password)
    user.is_instructor, user.is_admin = instructor, admin
    user.save()
    return user


def grant(email: str, instructor: bool, admin: bool) -> User:
    """For the server's operator: create the account if need be, and add to its rights."""
    user = account_for_owner(email)
    user.is_instructor |= instructor
    user.is_admin |= admin
    user.is_active = True
    user.save()
    return user


def create_unverified_user(email: str, name: str, password: str) -> User:
    user = User(email=clean_email(email), name=name)
    refuse_if_owned(user.email)
    set_password(user, password)
    return user


def check_strength(password: str) -> None:
    try:
        validate_password(password)
    except ValidationError as error:
        raise ValidationError({"password": error.messages}) from None


def set_password(user: User, password: str) -> None:
    """Every other browser is signed out, and every password link stops working."""
    check_strength(password)
    user.set_password(password)
    user.save()


def rename(user: User, name: str) -> None:
    user.name = name.strip()
    user.clean_fields(exclude=["password"])
    user.save(update_fields=["name"])
    renamed.send(User, user=user)
