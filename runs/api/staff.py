from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from common.schemas import Id, Text
from competitions.access import open_competition
from competitions.models import Attachment
from runs.api.schemas import ErrandOut
from runs.models import MetricDraft, Reproduction
from runs.selectors.errands import attached_code, draft_of, open_attached_code
from runs.services.metrics import save_metric
from runs.services.reproductions import start_reproduction
from runs.views import downloads

router = Router(tags=["code"])


class MetricIn(Schema):
    higher_is_better: bool
    reason: Text = ""


class DraftOut(ErrandOut):
    name: str
    higher_is_better: bool
    public_score: float | None = Field(description="Of the sample submission.")
    private_score: float | None


class ReproductionOut(ErrandOut):
    submission_id: int
    rows: int | None
    same_rows: int | None
    largest_difference: float | None
    public_score: float | None = Field(description="Of what the code predicted.")
    private_score: float | None


class AttachedCodeOut(Schema):
    attachment_id: int = Field(alias="id")
    team: str = Field(alias="team.name")
    name: str
    reproduction: ReproductionOut | None = None


@router.post("/competitions/{slug}/custom-metric", response={202: DraftOut})
def save_custom_metric(
    request: SignedInRequest, slug: str, file: File[UploadedFile], body: Form[MetricIn]
) -> Status[MetricDraft]:
    """The metric takes over once it has scored the sample submission."""
    access = open_competition(request.user, slug)
    return Status(202, save_metric(access, file, body.higher_is_better, body.reason))


@router.get("/competitions/{slug}/custom-metric", response=DraftOut)
def get_custom_metric(request: SignedInRequest, slug: str) -> MetricDraft:
    """The metric that was last saved, and how its trial went."""
    if draft := draft_of(open_competition(request.user, slug)):
        return draft
    raise Http404


@router.get("/competitions/{slug}/custom-metric/file")
def get_custom_metric_file(request: SignedInRequest, slug: str) -> HttpResponseBase:
    return downloads.metric(request, open_competition(request.user, slug))


@router.get("/competitions/{slug}/reproductions", response=list[AttachedCodeOut])
@paginate(PageNumberPagination)
def list_reproductions(request: SignedInRequest, slug: str) -> QuerySet[Attachment]:
    return attached_code(open_competition(request.user, slug))


@router.post("/competitions/{slug}/reproductions/{attachment_id}", response={202: ReproductionOut})
def reproduce(request: SignedInRequest, slug: str, attachment_id: Id) -> Status[Reproduction]:
    access = open_competition(request.user, slug)
    return Status(202, start_reproduction(access, open_attached_code(access, attachment_id)))


@router.get("/competitions/{slug}/reproductions/{attachment_id}", response=ReproductionOut)
def get_reproduction(request: SignedInRequest, slug: str, attachment_id: Id) -> Reproduction:
    attachment = open_attached_code(open_competition(request.user, slug), attachment_id)
    if not hasattr(attachment, "reproduction"):
        raise Http404
    return attachment.reproduction
