from datetime import datetime
from typing import Any

from django.http import HttpResponseBase
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile

from accounts.requests import SignedInRequest
from common.schemas import Id, Text
from competitions import models
from competitions.access import CompetitionAccess, open_competition, open_submission
from competitions.selectors import submissions
from competitions.selectors.submissions import Entry
from competitions.services import retries, review, selection, uploads
from competitions.views import downloads

router = Router(tags=["submissions"])


class Receipt(Schema):
    id: int
    status: models.Status


class SubmissionOut(Receipt):
    team_id: int | None
    team: str
    author: str
    message: str
    file_name: str
    received_at: datetime
    late: bool
    practice: bool
    selected: bool
    final: bool = Field(description="Selected, or filling an empty slot.")
    invalid_reason: str
    public_score: float | None
    withheld: bool = Field(description="Under the Ladder: no significant improvement.")
    private_score: float | None = Field(None, description="Only for who may see it.")
    secondary_public: dict[str, float | None]
    secondary_private: dict[str, float | None] = {}
    train_score: float | None
    complexity: float | None
    overfitting: dict[str, float | None] | None = Field(None, description="Given fold scores.")
    notices: list[str]
    errors: list[str]
    staff_notes: list[str] = []
    place_in_queue: int | None = None


class SubmissionPage(Schema):
    items: list[SubmissionOut]
    count: int


class NewSubmission(Schema):
    message: Text = ""
    train_scores: Text = Field("", description="Comma-separated, one a fold.")
    validation_scores: Text = ""
    complexity: Text = ""


class Filters(Schema):
    search: Text = ""
    status: Text = ""
    team_id: Id | None = None
    page: int = Field(1, ge=1, le=1_000_000)
    page_size: int = Field(100, ge=1, le=1000)


class Choice(Schema):
    selected: bool


class Validity(Schema):
    valid: bool
    reason: Text = ""


def as_reply(access: CompetitionAccess, entry: Entry) -> dict[str, Any]:
    reply = dict(vars(entry))
    if not entry.sees_private:
        del reply["private_score"], reply["secondary_private"]
    if not access.is_staff:
        del reply["staff_notes"]
    if entry.fold_test:
        reply["overfitting"] = entry.fold_test
    return reply


@router.post("/competitions/{slug}/submissions", response={202: Receipt})
def submit(
    request: SignedInRequest,
    slug: str,
    file: File[UploadedFile],
    body: Form[NewSubmission],
    train_file: File[UploadedFile | None] = None,
) -> Status[models.Submission]:
    """Sent again with the same `Idempotency-Key` header, it returns the first submission."""
    key = request.headers.get("Idempotency-Key", "")
    upload = uploads.Upload(file, request_key=key, train_file=train_file, **body.model_dump())
    return Status(202, uploads.submit(open_competition(request.user, slug), upload))


@router.get("/competitions/{slug}/submissions", response=SubmissionPage, exclude_unset=True)
def list_submissions(
    request: SignedInRequest, slug: str, filters: Query[Filters]
) -> dict[str, Any]:
    """Newest first: a student's team's, or all of them for staff."""
    access = open_competition(request.user, slug)
    found = submissions.filtered(access, filters.search, filters.status, filters.team_id)
    start = (filters.page - 1) * filters.page_size
    entries = submissions.entries(access, found[start : start + filters.page_size])
    return {"items": [as_reply(access, entry) for entry in entries], "count": found.count()}


@router.get("/submissions/{submission_id}", response=SubmissionOut, exclude_unset=True)
def get_submission(request: SignedInRequest, submission_id: Id) -> dict[str, Any]:
    access, submission = open_submission(request.user, submission_id)
    reply = as_reply(access, submissions.entry(access, submission))
    return reply | {"place_in_queue": submissions.place_in_line(submission)}


@router.get("/submissions/{submission_id}/file")
def download_submission(
    request: SignedInRequest, submission_id: Id, part: Text = ""
) -> HttpResponseBase:
    """For staff, `part=output` gives what a program predicted."""
    return downloads.submission_file(request, submission_id)


@router.put("/submissions/{submission_id}/selection", response=SubmissionOut, exclude_unset=True)
def select(request: SignedInRequest, submission_id: Id, body: Choice) -> dict[str, Any]:
    selection.select(*open_submission(request.user, submission_id), body.selected)
    return get_submission(request, submission_id)


@router.put("/submissions/{submission_id}/validity", response=SubmissionOut, exclude_unset=True)
def set_validity(request: SignedInRequest, submission_id: Id, body: Validity) -> dict[str, Any]:
    review.set_valid(*open_submission(request.user, submission_id), body.valid, body.reason)
    return get_submission(request, submission_id)


@router.post("/submissions/{submission_id}/retry", response=SubmissionOut, exclude_unset=True)
def retry(request: SignedInRequest, submission_id: Id) -> dict[str, Any]:
    """Score a `failed` upload again, at no cost."""
    retries.retry(*open_submission(request.user, submission_id))
    return get_submission(request, submission_id)
