from typing import Annotated, Literal

from django.db.models import QuerySet
from ninja import Field, Router, Schema
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from common.schemas import Id, Text
from courses.access import open_course
from courses.models import Enrolment
from courses.rules.roster_rows import MAX_ROWS
from courses.selectors import people
from courses.services import joining, members

router = Router()
RoleName = Literal["student", "ta", "instructor"]
Ids = Annotated[list[Id], Field(max_length=MAX_ROWS)]


class MemberIn(Schema):
    email: Text
    role: RoleName = "student"


class MembersIn(Schema):
    members: Annotated[list[MemberIn], Field(max_length=MAX_ROWS)]


class MemberOut(Schema):
    id: int
    name: str
    email: str
    email_typed: bool = Field(description="The address is only what the seat's holder typed.")
    role: str
    status: str
    claimed: bool
    student_id: str
    lms_id: str
    lms_login: str
    section: str

    @staticmethod
    def resolve_claimed(seat: Enrolment) -> bool:
        return seat.user_id is not None


class MembersOut(Schema):
    members: list[MemberOut]


class ReasonIn(Schema):
    reason: Text = ""


class MemberPatch(ReasonIn):
    role: RoleName | None = None
    name: Text | None = None
    email: Text | None = None
    student_id: Text | None = None
    lms_id: Text | None = None
    lms_login: Text | None = None
    section: Text | None = None


class SelectionIn(ReasonIn):
    ids: Ids


class MergeIn(ReasonIn):
    spare_id: Id


class CountOut(Schema):
    count: int


class ApprovalOut(CountOut):
    contested: list[int] = Field(description="Left waiting: their address is in use in the course.")


@router.get("/courses/{course}/members", response=list[MemberOut])
@paginate(PageNumberPagination)
def list_members(
    request: SignedInRequest, course: str, show: people.Group = "active", q: Text = ""
) -> QuerySet[Enrolment]:
    return people.people(open_course(request.user, course), show, q)


@router.post("/courses/{course}/members", response=MembersOut)
def add_members(
    request: SignedInRequest, course: str, body: MembersIn
) -> dict[str, list[Enrolment]]:
    """An account whose address is confirmed is enrolled at once. Others need their invitation."""
    wanted = [(member.email, member.role) for member in body.members]
    return {"members": members.add_members(open_course(request.user, course), wanted)}


@router.post("/courses/{course}/members/drop", response=CountOut)
def drop_members(request: SignedInRequest, course: str, body: SelectionIn) -> CountOut:
    """Their work is kept."""
    access = open_course(request.user, course)
    return CountOut(count=members.set_enrolled(access, body.ids, False, body.reason))


@router.post("/courses/{course}/members/restore", response=CountOut)
def restore_members(request: SignedInRequest, course: str, body: SelectionIn) -> CountOut:
    access = open_course(request.user, course)
    return CountOut(count=members.set_enrolled(access, body.ids, True, body.reason))


@router.post("/courses/{course}/members/approve", response=ApprovalOut)
def approve_requests(request: SignedInRequest, course: str, body: SelectionIn) -> ApprovalOut:
    count, left = joining.approve(open_course(request.user, course), body.ids)
    return ApprovalOut(count=count, contested=[seat.pk for seat in left])


@router.post("/courses/{course}/members/decline", response=CountOut)
def decline_requests(request: SignedInRequest, course: str, body: SelectionIn) -> CountOut:
    return CountOut(count=joining.decline(open_course(request.user, course), body.ids))


@router.get("/courses/{course}/members/{int:seat_id}", response=MemberOut)
def get_member(request: SignedInRequest, course: str, seat_id: Id) -> Enrolment:
    return people.open_seat(open_course(request.user, course), seat_id)


@router.patch("/courses/{course}/members/{int:seat_id}", response=MemberOut)
def update_member(
    request: SignedInRequest, course: str, seat_id: Id, body: MemberPatch
) -> Enrolment:
    changes = body.model_dump(exclude_none=True, exclude={"reason"})
    return members.update_seat(open_course(request.user, course), seat_id, changes, body.reason)


@router.post("/courses/{course}/members/{int:seat_id}/reset", response=MemberOut)
def reset_seat(request: SignedInRequest, course: str, seat_id: Id) -> Enrolment:
    """Take the seat from its account and cancel its invitations. Its work stays with it."""
    return members.reset_seat(open_course(request.user, course), seat_id)


@router.post("/courses/{course}/members/{int:seat_id}/merge", response=MemberOut)
def merge_seats(request: SignedInRequest, course: str, seat_id: Id, body: MergeIn) -> Enrolment:
    """Move an unclaimed seat's details and work into this one."""
    access = open_course(request.user, course)
    return members.merge_seats(access, seat_id, body.spare_id, body.reason)
