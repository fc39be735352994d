from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.http import HttpResponse
from ninja import Field, Router, Schema

from accounts.requests import SignedInRequest
from common.refusals import say
from common.schemas import Count, Id
from competitions.access import CompetitionAccess, open_competition, open_submission
from runs.selectors import environment
from runs.selectors.limits import allowance_of, limits_of
from runs.selectors.runs import Progress, progress_of
from runs.services.limits import set_limits
from runs.views import downloads

router = Router(tags=["code"])


class LanguageOut(Schema):
    version: str
    packages: dict[str, str]


class EnvironmentOut(Schema):
    available: bool | None = Field(description="Null until a code worker has reported.")
    problem: str | None
    checked_at: datetime | None
    languages: dict[str, LanguageOut]
    seconds: int
    cpu_seconds: int
    memory_mb: int
    disk_mb: int
    processes: int
    threads: int
    daily_labs: int


class LimitsIn(Schema):
    seconds: Count | None = None
    memory_mb: Count | None = None
    daily_labs: Count | None = None


class RunOut(Schema):
    kind: str = Field(description="trial, training or, for staff, hidden.")
    outcome: str = Field(description="ok, error, time, memory or bad_output.")
    log: str
    errors: list[str]
    notices: list[str]
    score: float | None
    seconds: float
    memory_mb: float


class ProgressOut(Schema):
    stage: str = Field(description="queued, trial, hidden or done.")
    place: int | None = Field(description="In the queue: 1 is the next to start.")
    runs: list[RunOut]


def _described(access: CompetitionAccess) -> dict[str, Any]:
    found, limits = environment.current(), limits_of(access.competition)
    return asdict(limits) | {
        "available": None if found.checked_at is None else found.problem is None,
        "problem": found.problem and say(found.problem),
        "checked_at": found.checked_at,
        "languages": found.languages,
        "seconds": limits.wall_seconds,
        "cpu_seconds": limits.cpu_budget,
        "daily_labs": allowance_of(access.competition).daily_labs,
    }


@router.get("/competitions/{slug}/environment", response=EnvironmentOut)
def get_environment(request: SignedInRequest, slug: str) -> dict[str, Any]:
    return _described(open_competition(request.user, slug))


@router.patch("/competitions/{slug}/environment", response=EnvironmentOut)
def change_limits(request: SignedInRequest, slug: str, body: LimitsIn) -> dict[str, Any]:
    access = open_competition(request.user, slug)
    set_limits(access, body.model_dump(exclude_none=True))
    return _described(access)


@router.get("/competitions/{slug}/starters/{name}")
def get_starter(request: SignedInRequest, slug: str, name: str) -> HttpResponse:
    """`name` is starter.py, starter.ipynb or starter.R."""
    return downloads.starter(open_competition(request.user, slug), name)


@router.get("/submissions/{submission_id}/runs", response=ProgressOut)
def get_runs(request: SignedInRequest, submission_id: Id) -> Progress:
    return progress_of(*open_submission(request.user, submission_id))
