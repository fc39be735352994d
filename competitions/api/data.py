"""Data files, the solution and baselines."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, Schema, Status, UploadedFile

from accounts.requests import SignedInRequest
from common.schemas import Id, Text
from competitions.access import open_competition
from competitions.api.submissions import SubmissionOut, as_reply
from competitions.models import DataFile, Submission
from competitions.selectors import check, submissions
from competitions.selectors.data import files_for
from competitions.services import baselines
from competitions.services.competitions import remove_data_file, retry_rescore, update_competition
from competitions.services.preparing import DataChange, NewFile
from competitions.views import downloads

router = Router(tags=["data"])


class FileOut(Schema):
    id: int
    name: str
    role: str
    size: int
    sha256: str
    created_at: datetime


class RescoreOut(Schema):
    status: Literal["idle", "running", "failed"]
    done: int
    total: int
    fault: str


@router.get("/competitions/{slug}/files", response=list[FileOut])
def list_files(request: SignedInRequest, slug: str) -> QuerySet[DataFile]:
    return files_for(open_competition(request.user, slug)).defer("preview")


@router.get("/competitions/{slug}/files/{file_id}")
def download_file(request: SignedInRequest, slug: str, file_id: Id) -> HttpResponseBase:
    """It honours `Range`, so a download can resume."""
    return downloads.data_file(request, slug, file_id)


@router.get("/competitions/{slug}/files/{file_id}/preview")
def preview_file(request: SignedInRequest, slug: str, file_id: Id) -> dict[str, Any]:
    """The first rows of a table. It is empty for another kind of file."""
    file = get_object_or_404(files_for(open_competition(request.user, slug)), pk=file_id)
    return file.preview or {}


@router.get("/competitions/{slug}/data/{name}")
def download_file_by_name(request: SignedInRequest, slug: str, name: Text) -> HttpResponseBase:
    """Unlike its id, a file's name outlives a correction."""
    file = get_object_or_404(files_for(open_competition(request.user, slug)), name=name)
    return downloads.data_file(request, slug, file.pk)


@router.post("/competitions/{slug}/files", response={201: list[FileOut]})
def add_file(
    request: SignedInRequest,
    slug: str,
    file: File[UploadedFile],
    role: Form[DataFile.Role | None] = None,
    despite_check: Form[bool] = False,
) -> Status[QuerySet[DataFile]]:
    """It replaces a file of the same name. The reply lists them all."""
    access = open_competition(request.user, slug)
    change = DataChange(add=[NewFile(file.name or "", file, role)])
    return Status(
        201, files_for(update_competition(access, None, change, despite_check=despite_check))
    )


@router.delete("/competitions/{slug}/files/{file_id}", response={204: None})
def remove_file(request: SignedInRequest, slug: str, file_id: Id) -> Status[None]:
    remove_data_file(open_competition(request.user, slug), file_id)
    return Status(204, None)


@router.get("/competitions/{slug}/check")
def get_check(request: SignedInRequest, slug: str) -> dict[str, Any]:
    """Split sizes, class balance and signs of a leak."""
    return check.check_of(open_competition(request.user, slug))


@router.get("/competitions/{slug}/solution")
def download_solution(request: SignedInRequest, slug: str) -> HttpResponseBase:
    return downloads.solution(request, slug)


@router.post("/competitions/{slug}/solution", response={202: RescoreOut})
def correct_solution(
    request: SignedInRequest,
    slug: str,
    solution: File[UploadedFile],
    reason: Form[str] = "",
    despite_check: Form[bool] = False,
) -> Status[dict[str, Any]]:
    """Everything is rescored, and then the boards switch over at once."""
    access = open_competition(request.user, slug)
    change = DataChange(solution=solution)
    update_competition(access, None, change, despite_check=despite_check, reason=reason)
    return Status(202, check.rescore_state(open_competition(request.user, slug)))


@router.get("/competitions/{slug}/rescore", response=RescoreOut)
def get_rescore(request: SignedInRequest, slug: str) -> dict[str, Any]:
    return check.rescore_state(open_competition(request.user, slug))


@router.post("/competitions/{slug}/rescore", response=RescoreOut)
def resume_rescore(request: SignedInRequest, slug: str) -> dict[str, Any]:
    """Try a failed rescore again."""
    retry_rescore(open_competition(request.user, slug))
    return get_rescore(request, slug)


@router.get("/competitions/{slug}/baselines", response=list[SubmissionOut], exclude_unset=True)
def list_baselines(request: SignedInRequest, slug: str) -> list[dict[str, Any]]:
    """For staff. Students find the baselines on the leaderboard."""
    access = open_competition(request.user, slug)
    access.require_staff()
    found = submissions.listed(access).filter(role=Submission.Role.BASELINE)
    return [as_reply(access, entry) for entry in submissions.entries(access, found)]


@router.post("/competitions/{slug}/baselines", response={202: SubmissionOut}, exclude_unset=True)
def set_baseline(
    request: SignedInRequest,
    slug: str,
    name: Form[str],
    file: File[UploadedFile],
    train_file: File[UploadedFile | None] = None,
    complexity: Form[str] = "",
) -> Status[dict[str, Any]]:
    """It replaces the baseline of the same name."""
    access = open_competition(request.user, slug)
    baseline = baselines.set_baseline(access, name, file, train_file, complexity)
    return Status(202, as_reply(access, submissions.entry(access, baseline)))


@router.delete("/competitions/{slug}/baselines/{baseline_id}", response={204: None})
def remove_baseline(request: SignedInRequest, slug: str, baseline_id: Id) -> Status[None]:
    baselines.remove_baseline(open_competition(request.user, slug), baseline_id)
    return Status(204, None)
