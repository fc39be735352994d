"""The shapes of a competition in the API."""

from datetime import datetime
from typing import Annotated, Any, Literal

from ninja import Field, Schema
from pydantic import BeforeValidator, ConfigDict

from common.schemas import Count, Number, Text
from competitions.access import CompetitionAccess
from competitions.models import SETTINGS
from competitions.rules import calendar
from competitions.selectors.situation import situation_of
from competitions.services.preparing import MetricChoice, latest_solution

# A form sends "" for a field that it leaves empty.
Moment = Annotated[datetime | None, BeforeValidator(lambda value: value or None)]
Parameter = Number | Text | dict[Text, dict[Text, Number]]


class Settings(Schema):
    title: Text | None = None
    description: Text | None = None
    kind: Literal["file", "code"] | None = None
    opens_at: Moment = None
    closes_at: Moment = None
    late_hours: Count | None = None
    reveal_at: Moment = None
    reveal_held: bool | None = None
    daily_limit: Count | None = None
    total_limit: Count | None = None
    final_selections: Count | None = None
    max_team_size: Count | None = None
    team_deadline: Moment = None
    attachments_until: Moment = None
    decimals: Count | None = None
    pseudonyms: bool | None = None
    ladder: bool | None = None
    irreducible_error: Number | None = None
    practice_private: bool | None = None
    solution_published: bool | None = None

    def settings(self) -> dict[str, Any]:
        return self.model_dump(include=set(SETTINGS), exclude_unset=True)


class CompetitionPatch(Settings):
    model_config = ConfigDict(extra="forbid")

    published: bool | None = None
    metric: Text | None = None
    params: dict[Text, Parameter] | None = Field(None, description="positive, quantile, k, payoff")
    secondary: list[Text] | None = None
    despite_check: bool = Field(False, description="Publish although the check found a leak.")
    reason: Text = ""

    def metric_choice(self, access: CompetitionAccess) -> MetricChoice | None:
        now = latest_solution(access.competition)
        if now is None or (self.metric, self.params, self.secondary) == (None, None, None):
            return None
        metric = self.metric or now.metric
        kept = [name for name in now.secondary if name != metric]
        return MetricChoice(
            metric,
            now.params if self.params is None else self.params,
            kept if self.secondary is None else self.secondary,
            higher_is_better=now.higher_is_better,
        )


class AttemptsOut(Schema):
    left: int
    daily_limit: int
    total_left: int | None
    next_at: datetime | None


class CompetitionBrief(Schema):
    slug: str
    course: str
    title: str
    kind: str
    metric: str
    higher_is_better: bool
    published: bool
    closes_at: datetime
    phase: calendar.Phase


class CompetitionOut(Settings):
    slug: str
    course: str
    published: bool
    metric: str
    params: dict[str, Any]
    secondary: list[str]
    higher_is_better: bool
    id_column: str
    prediction_columns: list[str]
    classes: list[str]
    test_rows: int
    phase: calendar.Phase
    deadline: datetime = Field(description="The caller's own, with any extension.")
    revealed: bool
    reveal_time: datetime = Field(description="The earliest that the reveal can come.")
    reopened_at: datetime | None = Field(description="Private scores had been seen by then.")
    rescoring: bool
    attempts: AttemptsOut | None


def described(access: CompetitionAccess) -> dict[str, Any]:
    competition, solution = access.competition, access.competition.solution
    situation = situation_of(access)
    attempts = {
        "left": situation.attempts.left,
        "daily_limit": situation.attempts.daily_limit,
        "total_left": situation.attempts.total,
        "next_at": situation.attempts.next_at,
    }
    public = (*SETTINGS, "slug", "published", "reopened_at")
    task = ("metric", "params", "secondary", "higher_is_better", "id_column", "prediction_columns")
    return {
        **{name: getattr(competition, name) for name in public},
        **{name: getattr(solution, name) for name in (*task, "classes")},
        "description": competition.description if access.sees_task else "",
        "course": access.course.slug,
        "test_rows": solution.n_rows,
        "phase": situation.phase,
        "deadline": situation.deadline,
        "revealed": access.revealed,
        "reveal_time": calendar.reveal_time(competition),
        "rescoring": competition.next_solution_id is not None,
        "attempts": None if access.is_staff else attempts,
    }
