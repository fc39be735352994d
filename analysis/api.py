import json
from dataclasses import asdict
from typing import Any, Literal

from django.http import HttpResponse
from ninja import Field, Router, Schema

from accounts.requests import SignedInRequest
from analysis.selectors import comparing, overfitting, reports
from analysis.selectors.uncertainty import Cell, Uncertainty, uncertainty_of
from common.schemas import Id
from competitions.access import open_competition, open_submission
from competitions.selectors.boards import BoardName, Row, board_for, members_by_team

router = Router(tags=["analysis"])
Readiness = Literal["pending", "ready"]


class AnalysedRow(Schema):
    team: str
    submission_id: int
    rank: int | None
    score: float
    low: float | None
    high: float | None
    dominated: bool = Field(description="A few rows dominate, so the interval is too narrow.")
    tied_with_leader: bool | None
    best_rank: int | None
    worst_rank: int | None
    members: list[str] = Field([], description="Emails, for staff.")


class AnalysisOut(Schema):
    status: Readiness
    entries: list[AnalysedRow]
    baselines: list[AnalysedRow]
    late: list[AnalysedRow]


class OverfittingOut(Schema):
    teams: list[overfitting.Move] | None = Field(description="For students, after the reveal.")
    submissions: list[overfitting.Fit]
    baselines: list[overfitting.Fit]


class ClassReportOut(Schema):
    status: Readiness
    blends: list[dict[str, int | float]] = []
    hardest_rows: list[dict[str, str | float]] | None = None


class SubmissionReportOut(Schema):
    status: Readiness
    residuals: dict[str, Any] | None = None
    confusion: dict[str, Any] | None = None
    roc: list[list[float]] | None = Field(None, description="False and true positive rates.")
    observed_and_predicted: list[list[float]] | None = None


def _row(row: Row, found: Uncertainty) -> dict[str, Any]:
    cell = found.cells.get(row.submission_id) or Cell(row.submission_id, row.score, bool(row.rank))
    values = {"team": row.name or "Constant", "rank": row.rank, **cell._asdict()}
    del values["ranked"]
    return values


@router.get("/competitions/{slug}/analysis", response=AnalysisOut)
def analysis(request: SignedInRequest, slug: str, board: BoardName = "public") -> HttpResponse:
    """95% intervals, ties and plausible ranks. What is pending or does not apply is null."""
    access = open_competition(request.user, slug)
    rows = board_for(access, board)
    found = uncertainty_of(access, rows)
    members = members_by_team(access) if access.is_staff else None

    def entry(row: Row) -> dict[str, Any]:
        if members is None:
            return _row(row, found)
        return _row(row, found) | {"members": [p.email or str(p) for p in members[row.team_id]]}

    reply = {
        "status": "ready" if found.ready else "pending",
        "entries": [entry(row) for row in rows.ranked],
        "baselines": [_row(row, found) for row in rows.baselines],
        "late": [entry(row) for row in rows.late],
    }
    return HttpResponse(json.dumps(reply), content_type="application/json")


@router.get("/competitions/{slug}/comparison", response=comparing.Comparison)
def comparison(
    request: SignedInRequest, slug: str, a: Id, b: Id, board: BoardName = "public"
) -> dict[str, Any]:
    """Submission `a` against `b`: each is one of your own, or stands on that board."""
    return asdict(comparing.comparison(open_competition(request.user, slug), board, a, b))


@router.get("/competitions/{slug}/overfitting", response=OverfittingOut)
def fits(request: SignedInRequest, slug: str, team_id: Id | None = None) -> dict[str, Any]:
    """Your team's training and test scores. Staff name a team."""
    access = open_competition(request.user, slug)
    return {
        "teams": overfitting.shake_up(access) if access.sees_private else None,
        "submissions": overfitting.team_fits(access, team_id),
        "baselines": overfitting.baseline_fits(access),
    }


@router.get("/competitions/{slug}/report", response=ClassReportOut)
def class_report(request: SignedInRequest, slug: str) -> dict[str, Any]:
    """The average of the top teams and, for who may see the solution, the hardest rows."""
    seen = reports.class_report(open_competition(request.user, slug))
    return {"status": seen.status, **seen.summary, "hardest_rows": seen.rows}


@router.get("/submissions/{int:submission_id}/report", response=SubmissionReportOut)
def submission_report(request: SignedInRequest, submission_id: Id) -> dict[str, Any]:
    """Residuals, or the confusion matrix and ROC curve, on the private rows."""
    seen = reports.submission_report(*open_submission(request.user, submission_id))
    return {"status": seen.status, **seen.summary, "observed_and_predicted": seen.rows}
