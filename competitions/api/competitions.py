from pathlib import PurePath
from typing import Any, Literal

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from common.schemas import Count, Number, Text
from competitions.access import competitions_of, open_competition
from competitions.api.schemas import (
    CompetitionBrief,
    CompetitionOut,
    CompetitionPatch,
    Settings,
    described,
)
from competitions.models import Competition, DataFile, SourceTable
from competitions.rules import calendar
from competitions.services import competitions, splitting
from competitions.services.preparing import DataChange, MetricChoice, NewFile
from courses.access import open_course
from scoring.datasets import SplitPlan, suggest

router = Router(tags=["competitions"])


class Listed(CompetitionBrief):
    course: str = Field(alias="course.slug")
    metric: str = Field(alias="solution.metric")
    higher_is_better: bool = Field(alias="solution.higher_is_better")

    @staticmethod
    def resolve_phase(competition: Competition) -> calendar.Phase:
        return calendar.phase_at(competition, competition.closes_at, timezone.now())


class Task(Schema):
    """The metric and, for a labelled table, how to split it."""

    metric: Text = Field("", description="For a table, Referee suggests one if this is empty.")
    positive: Text | None = None
    quantile: Number | None = None
    k: Count | None = None
    payoff: Text | None = Field(None, description="CSV: a row a true class, a column an action.")
    secondary: Text = Field("", description="Comma-separated.")
    target: Text = Field("", description="For a table: the column to predict.")
    split: Literal["random", "stratified", "group", "time"] | None = None
    split_column: Text | None = None
    test_share: Number = 0.3
    public_share: Number = 0.5
    drop: list[Text] = []

    def choice(self, suggested: str = "") -> MetricChoice:
        params = self.model_dump(include={"positive", "quantile", "k", "payoff"}, exclude_none=True)
        return MetricChoice(
            self.metric or suggested, params, self.secondary.replace(",", " ").split()
        )

    def split_of(self, source: SourceTable, seed: int) -> DataChange:
        suggestion = suggest(splitting.table_of(source), self.target)
        plan = SplitPlan(
            target=self.target,
            seed=seed,
            method=self.split or suggestion.split,
            column=self.split_column,
            test_share=self.test_share,
            public_share=self.public_share,
            drop=tuple(self.drop),
        )
        return splitting.split_data(source, plan, self.choice(suggestion.metric))


class NewCompetition(Task, Settings):
    slug: Text
    published: bool = False
    despite_check: bool = False


@router.get("/competitions", response=list[Listed])
@paginate(PageNumberPagination)
def list_competitions(request: SignedInRequest, course: Text = "") -> QuerySet[Competition]:
    found = competitions_of(request.user)
    return found.filter(course__slug=course) if course else found


@router.post("/courses/{course}/competitions", response={201: CompetitionOut})
def create_competition(
    request: SignedInRequest,
    course: Text,
    body: Form[NewCompetition],
    train: File[UploadedFile | None] = None,
    test: File[UploadedFile | None] = None,
    solution: File[UploadedFile | None] = None,
    files: File[list[UploadedFile] | None] = None,
    table: File[UploadedFile | None] = None,
) -> Status[dict[str, Any]]:
    """Send `train`, `test`, `solution` and other `files`, or one labelled `table` to split."""
    access = open_course(request.user, course)
    access.require_instructor()
    if table is not None:
        data = body.split_of(splitting.keep_table(access, table), splitting.fresh_seed())
    elif solution is None:
        raise ValidationError({"solution": _("Send a solution file, or a table to split.")})
    else:
        roles = {DataFile.Role.TRAIN: train, DataFile.Role.TEST: test}
        added = [_in_role(file, role) for role, file in roles.items() if file is not None]
        added += [NewFile(file.name or "", file) for file in files or []]
        data = DataChange(add=added, solution=solution, metric=body.choice())
    created = competitions.create_competition(
        access,
        body.slug,
        body.settings(),
        data,
        publish=body.published,
        despite_check=body.despite_check,
    )
    return Status(201, described(created))


def _in_role(file: UploadedFile, role: DataFile.Role) -> NewFile:
    """A script that sends bytes gives no real name."""
    name = file.name or ""
    return NewFile(name if PurePath(name).suffix else f"{role}.csv", file, role)


@router.post("/competitions/{slug}/split", response=CompetitionOut)
def split_again(request: SignedInRequest, slug: str, body: Task) -> dict[str, Any]:
    """For a draft that was made from one table."""
    access = open_competition(request.user, slug)
    access.require_instructor()
    if not (source := splitting.source_to_split_again(access.competition)):
        raise PermissionDenied(_("Only a draft made from one table can be split again."))
    data = body.split_of(source, access.competition.split["seed"])
    return described(competitions.update_competition(access, data=data))


@router.get("/competitions/{slug}", response=CompetitionOut)
def get_competition(request: SignedInRequest, slug: str) -> dict[str, Any]:
    return described(open_competition(request.user, slug))


@router.patch("/competitions/{slug}", response=CompetitionOut)
def change_competition(
    request: SignedInRequest, slug: str, body: CompetitionPatch
) -> dict[str, Any]:
    """A new metric rescores everything; `rescoring` is true until the boards switch over."""
    access = open_competition(request.user, slug)
    choice = body.metric_choice(access)
    competitions.update_competition(
        access,
        body.settings(),
        DataChange(metric=choice) if choice else None,
        publish=body.published,
        despite_check=body.despite_check,
        reason=body.reason,
    )
    return described(open_competition(request.user, slug))


@router.delete("/competitions/{slug}", response={204: None})
def delete_competition(request: SignedInRequest, slug: str, confirm: Text = "") -> Status[None]:
    """`confirm` repeats the slug. All its submissions and grades go with it."""
    competitions.delete_competition(open_competition(request.user, slug), confirm)
    return Status(204, None)
