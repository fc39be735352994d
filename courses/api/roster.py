from typing import Any

from ninja import File, Form, Router, Schema, UploadedFile

from accounts.requests import SignedInRequest
from common.refusals import say
from common.schemas import Text
from courses.access import open_course
from courses.api.members import MemberOut
from courses.rules.roster_plan import Change
from courses.services import roster

router = Router()


class RosterIn(Schema):
    text: Text = ""
    apply: bool = False
    drop_missing: bool = False
    same_people: bool | None = None


class RowOut(Schema):
    line: int
    values: dict[str, str]


class ChangeOut(Schema):
    id: int
    line: int
    before: dict[str, str]
    after: dict[str, str]

    @staticmethod
    def resolve_id(change: Change) -> int:
        return change.seat.pk

    @staticmethod
    def resolve_line(change: Change) -> int:
        return change.row.line


class PlanOut(Schema):
    applied: bool
    notices: list[str]
    new: list[RowOut]
    changed: list[ChangeOut]
    doubtful: list[ChangeOut]
    missing: list[MemberOut]
    unchanged: int
    staff: int


@router.post("/courses/{course}/roster", response=PlanOut)
def import_roster(
    request: SignedInRequest,
    course: str,
    body: Form[RosterIn],
    file: File[UploadedFile | None] = None,
) -> dict[str, Any]:
    """Send a `file` or pasted `text`. It is only a preview unless `apply` is true.

    `doubtful` rows have an address that an enrolled student typed but has not confirmed. To apply
    them, `same_people` must say whether they are those students.
    """
    access = open_course(request.user, course)
    read = roster.read_roster(access, file, body.text)
    if body.apply:
        plan = roster.import_roster(access, read.rows, body.drop_missing, body.same_people)
    else:
        plan = roster.preview(access, read.rows)
    return vars(plan) | {"applied": body.apply, "notices": [say(each) for each in read.notices]}
