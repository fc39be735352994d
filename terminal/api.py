"""Competitions as folders."""

import posixpath
from typing import Annotated, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from ninja import Field, File, Form, Router, Schema, UploadedFile
from pydantic import Json

from accounts.requests import SignedInRequest
from common.downloads import download
from common.schemas import Text
from competitions.access import open_competition
from terminal.folders.planning import Plan
from terminal.folders.pulling import Snapshot, take_file
from terminal.folders.pushing import Push
from terminal.folders.reading import read_folder

router = Router(tags=["folders"])


class FolderIn(Schema):
    listing: Annotated[Json[dict[Text, Text]], Field(description="JSON: each path's SHA-256.")]
    slug: Text = Field("", description="In place of the one in competition.toml.")
    course: Text = Field("", description="Likewise.")
    reason: Text = Field("", max_length=500)
    despite_check: bool = False


class PushIn(FolderIn):
    paths: list[Text] = Field([], description="The path of each of `files`, in order.")
    confirmed: bool = Field(False, description="Needed if the plan has warnings.")


class PlanOut(Schema):
    url: str
    changes: list[str]
    warnings: list[str]
    notes: list[str]
    needed: list[str]


class HeldOut(Schema):
    path: str
    size: int
    sha256: str


class FolderOut(Schema):
    config: str
    description: str
    files: list[HeldOut]


def _plan(
    request: SignedInRequest, body: FolderIn, config: UploadedFile, description: UploadedFile | None
) -> Plan:
    overrides = body.model_dump(include={"slug", "course"}, exclude_defaults=True)
    return Plan(request.user, read_folder(config, description, body.listing, overrides))


def _reply(plan: Plan) -> dict[str, Any]:
    return vars(plan) | {
        "url": settings.REFEREE_URL + reverse("competition", args=[plan.folder.slug])
    }


@router.post("/folders/plan", response=PlanOut)
def plan_push(
    request: SignedInRequest,
    body: Form[FolderIn],
    config: File[UploadedFile],
    description: File[UploadedFile | None] = None,
) -> dict[str, Any]:
    """What a push would change, and which files it needs. `config` is competition.toml."""
    return _reply(_plan(request, body, config, description))


@router.post("/folders/push", response=PlanOut)
def push(
    request: SignedInRequest,
    body: Form[PushIn],
    config: File[UploadedFile],
    description: File[UploadedFile | None] = None,
    files: File[list[UploadedFile] | None] = None,
) -> dict[str, Any]:
    """Create the competition, or make it match the folder. All is applied, or nothing."""
    if len(body.paths) != len(files or []):
        raise ValidationError({"paths": _("Give one path for each file.")})
    plan = _plan(request, body, config, description)
    sent = dict(zip(body.paths, files or [], strict=True))
    pushing = Push(plan, sent, body.confirmed, body.despite_check, body.reason)
    pushing.apply()
    return _reply(plan) | {"notes": pushing.notes}


@router.get("/competitions/{slug}/folder", response=FolderOut)
def get_folder(request: SignedInRequest, slug: str) -> Snapshot:
    return Snapshot(open_competition(request.user, slug))


@router.get("/competitions/{slug}/folder/file")
def download_folder_file(request: SignedInRequest, slug: str, path: Text) -> HttpResponseBase:
    file = take_file(open_competition(request.user, slug), path)
    return download(request, file.key, posixpath.basename(path), file.sha256)
