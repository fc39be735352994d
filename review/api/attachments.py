from datetime import datetime
from typing import Any

from django.http import HttpResponseBase
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from accounts.requests import SignedInRequest
from common.downloads import download
from common.schemas import Id
from competitions.access import open_competition
from competitions.models import Attachment
from review.selectors import attachments as selectors
from review.services import attachments as services

router = Router(tags=["review"])


class AttachmentOut(Schema):
    id: int
    team_id: int
    submission_id: int | None
    kind: Attachment.Kind
    name: str
    size: int
    sha256: str
    shared: bool
    created_at: datetime


class AttachmentList(Schema):
    due_at: datetime = Field(description="For the caller's own team, or for the class.")
    attachments: list[AttachmentOut]


class NewAttachment(Schema):
    kind: Attachment.Kind
    submission_id: Id | None = Field(None, description="By default, whichever final counts.")
    team_id: Id | None = Field(None, description="Staff name the team that they attach for.")


class Sharing(Schema):
    shared: bool


class SharedFile(Schema):
    id: int
    name: str


class WriteUpOut(Schema):
    team: str
    rank: int | None
    score: float | None
    files: list[SharedFile]


class WriteUps(Schema):
    write_ups: list[WriteUpOut]


@router.get("/{slug}/attachments", response=AttachmentList)
def list_attachments(request: SignedInRequest, slug: str, team_id: Id | None = None) -> Any:
    """A student's team's, or for staff everyone's."""
    access = open_competition(request.user, slug)
    rows = selectors.managed(access).select_related(None)
    return {
        "due_at": selectors.due_for(access, access.team),
        "attachments": rows.filter(team=team_id) if team_id else rows,
    }


@router.post("/{slug}/attachments", response={201: AttachmentOut})
def add_attachment(
    request: SignedInRequest, slug: str, body: Form[NewAttachment], file: File[UploadedFile]
) -> Any:
    """A file with the name of an earlier one replaces it."""
    access = open_competition(request.user, slug)
    (added,) = services.attach(access, [(body.kind, file)], body.submission_id, body.team_id)
    return Status(201, added)


@router.get("/{slug}/attachments/{int:attachment_id}/file")
def download_attachment(
    request: SignedInRequest, slug: str, attachment_id: int
) -> HttpResponseBase:
    found = selectors.open_attachment(open_competition(request.user, slug), attachment_id)
    return download(request, found.file, found.name, found.sha256)


@router.patch("/{slug}/attachments/{int:attachment_id}", response=AttachmentOut)
def share_attachment(request: SignedInRequest, slug: str, attachment_id: int, body: Sharing) -> Any:
    """Publish it to the class, or withdraw it."""
    return services.set_shared(open_competition(request.user, slug), attachment_id, body.shared)


@router.delete("/{slug}/attachments/{int:attachment_id}", response={204: None})
def remove_attachment(request: SignedInRequest, slug: str, attachment_id: int) -> Any:
    services.remove(open_competition(request.user, slug), attachment_id)
    return Status(204, None)


@router.get("/{slug}/write-ups", response=WriteUps)
def list_write_ups(request: SignedInRequest, slug: str) -> Any:
    return {"write_ups": selectors.write_ups(open_competition(request.user, slug))}
