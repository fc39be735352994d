from django.db.models import QuerySet
from ninja import Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from courses.access import open_course
from courses.api.courses import CourseOut
from courses.api.members import CountOut, Ids, MemberOut
from courses.models import Enrolment
from courses.services import invitations, joining

router = Router()


class InvitationOut(MemberOut):
    link: str

    @staticmethod
    def resolve_link(seat: Enrolment) -> str:
        return invitations.link_to(seat)


class MailIn(Schema):
    ids: Ids | None = None


class JoinLinkOut(Schema):
    link: str | None


class EntryOut(CourseOut):
    status: str


@router.get("/courses/{course}/invitations", response=list[InvitationOut])
@paginate(PageNumberPagination)
def list_invitations(request: SignedInRequest, course: str) -> QuerySet[Enrolment]:
    """The single-use link of each unclaimed seat."""
    return invitations.invitable(open_course(request.user, course))


@router.post("/courses/{course}/invitations/mail", response={202: CountOut})
def mail_invitations(request: SignedInRequest, course: str, body: MailIn) -> Status[CountOut]:
    """Without `ids`, to every unclaimed seat that has an address."""
    count = invitations.mail_invitations(open_course(request.user, course), body.ids)
    return Status(202, CountOut(count=count))


@router.post("/link/invitation/{key}", response=EntryOut)
def accept_invitation(request: SignedInRequest, key: str) -> Enrolment:
    return invitations.accept(key, request.user)


@router.get("/courses/{course}/join-link", response=JoinLinkOut)
def get_join_link(request: SignedInRequest, course: str) -> JoinLinkOut:
    return JoinLinkOut(link=joining.join_link(open_course(request.user, course)))


@router.post("/courses/{course}/join-link", response=JoinLinkOut)
def make_join_link(request: SignedInRequest, course: str) -> JoinLinkOut:
    """The link that there was stops working."""
    access = open_course(request.user, course)
    joining.set_join_link(access, True)
    return JoinLinkOut(link=joining.join_link(access))


@router.delete("/courses/{course}/join-link", response={204: None})
def revoke_join_link(request: SignedInRequest, course: str) -> Status[None]:
    joining.set_join_link(open_course(request.user, course), False)
    return Status(204, None)


@router.post("/link/join/{key}", response=EntryOut)
def ask_to_join(request: SignedInRequest, key: str) -> Enrolment:
    return joining.ask_to_join(key, request.user)
