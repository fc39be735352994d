from django.http import Http404
from ninja import Field, Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from common.schemas import Count, Id
from competitions.access import open_competition, open_submission
from runs.api.schemas import ErrandOut
from runs.models import Lab
from runs.selectors.labs import Placed, class_view, latest_lab
from runs.services.labs import DEFAULT_FITS, start_lab

router = Router(tags=["lab"])


class LabIn(Schema):
    fits: Count = DEFAULT_FITS


class Terms(Schema):
    method: Lab.Method
    bias2: float | None = Field(description="Under the bootstrap it includes the noise.")
    variance: float | None
    noise: float | None
    error: float | None = Field(description="The measured mean squared error.")


class CurvesOut(Schema):
    input: str
    x: list[float]
    fits: list[list[float]]
    truth: list[float] | None


class LabOut(ErrandOut, Terms):
    fits: int
    fits_done: int
    curves: CurvesOut | None


class PlacedOut(Terms):
    name: str
    group: str = Field(description="mine, team or baseline.")
    submission_id: int | None


@router.post("/submissions/{submission_id}/lab", response={202: LabOut})
def run_lab(request: SignedInRequest, submission_id: Id, body: LabIn | None = None) -> Status[Lab]:
    access, submission = open_submission(request.user, submission_id)
    return Status(202, start_lab(access, submission, body.fits if body else DEFAULT_FITS))


@router.get("/submissions/{submission_id}/lab", response=LabOut)
def get_lab(request: SignedInRequest, submission_id: Id) -> Lab:
    if lab := latest_lab(open_submission(request.user, submission_id)[1]):
        return lab
    raise Http404


@router.get("/competitions/{slug}/labs", response=list[PlacedOut])
@paginate(PageNumberPagination)
def list_labs(request: SignedInRequest, slug: str) -> list[Placed]:
    return class_view(open_competition(request.user, slug))
