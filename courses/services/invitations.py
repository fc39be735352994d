"""Single-use invitations to a seat.

One that staff hand out proves a right to the seat and nothing else: the instructor has seen it.
One that Referee mails also proves the address that it went to.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import Letter, User
from accounts.services import mail, passwords, users
from accounts.services.links import LinkKind, SpentLink
from courses.access import Access, seats_of
from courses.audit import record
from courses.models import Course, Enrolment
from courses.services.claims import claim, may_claim, unclaimed
from courses.services.courses import lock_course
from courses.signals import seats_changed
from scoring.messages import Message

INVITATION = LinkKind("invitation", timedelta(days=120))


@dataclass(frozen=True)
class Invitation:
    seat: Enrolment
    mailed_to: str


def link_to(seat: Enrolment, mailed_to: str = "") -> str:
    return INVITATION.make(seat.pk, seat.invitation_round, mailed_to)


def invitable(access: Access) -> QuerySet[Enrolment]:
    """Not for TAs, who could take an instructor's seat with its link."""
    access.require_instructor()
    return unclaimed(access.course.enrolments.order_by("pk"))


@transaction.atomic
def mail_invitations(access: Access, seat_ids: Sequence[int] | None = None) -> int:
    """To those seats, or to every unclaimed one. Return how many had an address."""
    seats = invitable(access)
    mail.require_mail()
    chosen = seats if seat_ids is None else seats.filter(pk__in=seat_ids)
    subject = _("Your invitation to %(course)s") % {"course": access.course}
    text = _(
        "%(instructor)s invites you to %(course)s on Referee. Open this link to join:\n\n"
        "%(link)s\n\nIt is yours alone and works once, so do not pass it on."
    )
    facts = {"instructor": access.user, "course": access.course}
    letters = [
        Letter(to=to, subject=subject, body=text % {**facts, "link": link_to(seat, to)})
        for seat in chosen
        if (to := seat.address)
    ]
    if letters:
        mail.post(letters)
        record(access, Message("Mailed invitations: %(count)s.", {"count": len(letters)}))
    return len(letters)


def open_invitation(key: str) -> Invitation:
    seat_id, number, mailed_to = INVITATION.read(key) or (0, 0, "")
    seats = unclaimed(Enrolment.objects.select_related("course"))
    if seat := seats.filter(pk=seat_id, invitation_round=number).first():
        return Invitation(seat, mailed_to)
    raise SpentLink(
        _(
            "This invitation has been used, was cancelled or is too old. If you have already "
            "joined, sign in. Otherwise ask your instructor for a new one."
        )
    )


def _locked(key: str) -> Invitation:
    lock_course(open_invitation(key).seat.course)
    return open_invitation(key)


@transaction.atomic
def accept(key: str, user: User) -> Enrolment:
    invitation = _locked(key)
    course = invitation.seat.course
    held = course.enrolments.filter(user=user).first()
    if not may_claim(invitation.seat, held):
        raise ValidationError(
            _("Your account already has a seat in this course, so this invitation stays unused.")
        )
    seat = claim(invitation.seat, user, held)
    if user.email == invitation.mailed_to and not users.verified_account(user.email):
        users.mark_verified(user)
    seats_changed.send(Course, course=course)
    return seat


@transaction.atomic
def accept_as_new(key: str, email: str, name: str, password: str) -> User:
    """Always a new account: no account that exists is opened or changed."""
    _locked(key)
    user = users.create_unverified_user(email, name, password)
    accept(key, user)
    passwords.offer_confirmation(user)
    return user


def already_held(key: str, user: User) -> Enrolment | None:
    """People keep using their invitation as a bookmark, and single sign-on returns them to it."""
    seat_id, *_rest = INVITATION.read(key) or (0,)
    return seats_of(user).filter(pk=seat_id).first()
