"""The mail that Referee writes about accounts."""

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from accounts.models import Letter, User
from accounts.services import links, throttle, users
from accounts.tasks import send_letters
from common.queue import BACKGROUND, enqueue
from common.refusals import OverLimit

LETTERS_TO_AN_ADDRESS = 3  # within the throttle's window
LETTERS_A_TASK = 20


def require_mail() -> None:
    if not settings.MAIL_ENABLED:
        raise PermissionDenied(_("This site sends no mail. Hand out links instead."))


def post(letters: list[Letter]) -> None:
    hand_to_workers([letter.pk for letter in Letter.objects.bulk_create(letters)])


def hand_to_workers(letter_ids: list[int]) -> None:
    for start in range(0, len(letter_ids), LETTERS_A_TASK):
        enqueue(send_letters, letter_ids[start : start + LETTERS_A_TASK], queue=BACKGROUND)


def _may_write_to(email: str) -> bool:
    return throttle.take_try(f"mail {email}", LETTERS_TO_AN_ADDRESS)


def send_reset(text: str) -> None:
    """Whether the address has an account is never told."""
    require_mail()
    email = users.clean_email(text)
    accounts = User.objects.filter(email=email).order_by("-email_verified", "id")
    user = accounts.first()
    if _may_write_to(email) and user and user.is_active:
        body = _(
            "Open this link to choose a new password for Referee:\n\n%(link)s\n\n"
            "It works once, for two hours. If you did not ask for it, ignore this message."
        ) % {"link": links.password_link(user, links.RESET)}
        post([Letter(to=email, subject=_("Reset your Referee password"), body=body)])


def send_confirmation(user: User) -> None:
    require_mail()
    if user.email_verified:
        raise PermissionDenied(_("Your address is already confirmed."))
    if not _may_write_to(user.email):
        raise OverLimit(_("Several messages have just gone to this address. Look for those."))
    body = _(
        "Open this link to confirm the address of your Referee account:\n\n%(link)s\n\n"
        "It works for three days. If you did not create an account, ignore this message."
    ) % {"link": links.password_link(user, links.CONFIRMATION)}
    post([Letter(to=user.email, subject=_("Confirm your address for Referee"), body=body)])
