"""What staff enter by hand: marks, adjustments and overrides."""

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status

from accounts.requests import SignedInRequest
from common.schemas import Id, Number, Text
from competitions.access import open_competition
from grading.models import Correction, Mark
from grading.services import corrections
from grading.services.marks import NewMark, set_marks

router = Router(tags=["grades"])


class MarkIn(Schema):
    key: Text
    value: Number | None = Field(description="Null clears the mark.")
    comment: Text = ""
    team_id: Id | None = None
    seat_id: Id | None = None


class MarksIn(Schema):
    marks: list[MarkIn] = Field(max_length=10_000)
    reason: Text = ""


class MarkOut(Schema):
    key: str
    value: float
    comment: str
    team_id: int | None
    seat_id: int | None = Field(alias="enrolment_id")


class ChangedOut(Schema):
    changed: int


class CorrectionIn(Schema):
    seat_id: Id
    kind: Correction.Kind
    value: Number
    reason: Text = Field(description="The student sees it with the grade.")


class CorrectionOut(Schema):
    id: int
    seat_id: int = Field(alias="enrolment_id")
    kind: str
    value: float
    reason: str


@router.get("/competitions/{slug}/marks", response=list[MarkOut])
def list_marks(request: SignedInRequest, slug: str) -> QuerySet[Mark]:
    access = open_competition(request.user, slug)
    access.require_staff()
    return access.competition.marks.order_by("id")


@router.patch("/competitions/{slug}/marks", response=ChangedOut)
def enter_marks(request: SignedInRequest, slug: str, body: MarksIn) -> ChangedOut:
    """All of these or none. Other marks stay as they are."""
    marks = [
        NewMark(one.key, one.value, one.comment, one.team_id, one.seat_id) for one in body.marks
    ]
    return ChangedOut(changed=set_marks(open_competition(request.user, slug), marks, body.reason))


@router.get("/competitions/{slug}/corrections", response=list[CorrectionOut])
def list_corrections(request: SignedInRequest, slug: str) -> QuerySet[Correction]:
    access = open_competition(request.user, slug)
    access.require_staff()
    return access.competition.corrections.all()


@router.post("/competitions/{slug}/corrections", response={201: CorrectionOut})
def correct_grade(request: SignedInRequest, slug: str, body: CorrectionIn) -> Status[Correction]:
    access = open_competition(request.user, slug)
    made = corrections.correct(access, body.seat_id, body.kind.value, body.value, body.reason)
    return Status(201, made)


@router.delete("/competitions/{slug}/corrections/{correction_id}", response={204: None})
def take_back_correction(
    request: SignedInRequest, slug: str, correction_id: Id, reason: Text = ""
) -> Status[None]:
    corrections.take_back(open_competition(request.user, slug), correction_id, reason)
    return Status(204, None)
