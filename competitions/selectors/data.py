"""The data and the task, as the viewer may see them."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext

from competitions.access import CompetitionAccess
from competitions.models import CUSTOM, DataFile, Kind, Solution
from competitions.selectors.keys import key_of
from scoring.metrics import METRICS


def files_for(access: CompetitionAccess) -> QuerySet[DataFile]:
    """Where Referee runs the code, students never see the test inputs."""
    files = access.competition.files.all()
    if not access.sees_task:
        return files.none()
    if access.competition.kind == Kind.CODE and not access.is_staff:
        return files.exclude(role__in=[DataFile.Role.TEST, DataFile.Role.SAMPLE])
    return files


@dataclass(frozen=True)
class MetricText:
    name: str
    title: str
    description: str
    formula: str
    higher_is_better: bool
    takes: str = "custom"


def metric_text(name: str) -> MetricText:
    metric = METRICS[name]
    title, description = gettext(metric.title), gettext(metric.description)
    return MetricText(
        name, title, description, metric.formula, metric.higher_is_better, metric.takes
    )


def ranking_metric(solution: Solution) -> MetricText:
    if solution.metric != CUSTOM:
        return metric_text(solution.metric)
    description = gettext("Your instructor wrote this metric. The description says what it does.")
    return MetricText(CUSTOM, gettext("Custom metric"), description, "", solution.higher_is_better)


def payoff_of(solution: Solution) -> list[tuple[str, list[float]]]:
    """For each true class, the gain of each action. Empty for any other metric."""
    if "payoff" not in solution.params or solution.metric == CUSTOM:
        return []
    table = key_of(solution).settings.payoff
    return [] if table is None else list(zip(solution.classes, table.tolist(), strict=True))
