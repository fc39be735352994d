"""The bias-variance lab, as each viewer may see it."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from competitions.access import CompetitionAccess
from competitions.models import Competition, Kind, Submission
from competitions.rules.calendar import day_around
from runs.models import Lab
from runs.selectors.limits import allowance_of
from scoring import simulation
from scoring.metrics import METRICS


@dataclass(frozen=True)
class Placed:
    """A point of the class view."""

    name: str
    group: str  # "mine", "team" or "baseline"
    submission_id: int | None  # if the viewer may open it
    method: str
    bias2: float
    variance: float
    noise: float | None
    error: float


def has_lab(competition: Competition) -> bool:
    solution = competition.solution
    metric = METRICS.get(solution.metric)
    one_number = bool(metric and metric.takes == "numbers") and len(solution.target_columns) == 1
    return competition.kind == Kind.CODE and one_number


def generator_of(competition: Competition) -> simulation.Generator | None:
    return simulation.from_json(competition.generator) if competition.generator else None


def method_for(access: CompetitionAccess) -> Lab.Method:
    """Fresh draws would give a secret formula away, so they wait for the reveal."""
    generator = generator_of(access.competition)
    fresh = generator is not None and (access.revealed or not generator.secret)
    return Lab.Method.FRESH if fresh else Lab.Method.BOOTSTRAP


def labs_left(access: CompetitionAccess) -> int | None:
    """For today. None for staff, who have no limit."""
    if access.is_staff:
        return None
    today = Lab.objects.filter(
        submission__team=access.team.pk if access.team else 0,
        created_at__gte=day_around(access.now, access.course.zone)[0],
        charged=True,
    )
    used = today.exclude(status=Lab.State.FAILED).count()
    return max(allowance_of(access.competition).daily_labs - used, 0)


def latest_lab(submission: Submission) -> Lab | None:
    return submission.labs.defer("predictions").order_by("-id").first()


def _finished(access: CompetitionAccess) -> QuerySet[Lab]:
    labs = Lab.objects.filter(
        submission__competition=access.competition,
        submission__invalid_reason="",
        status=Lab.State.DONE,
    )
    hidden = Q(submission__team__disqualified=True)
    if not access.is_staff:
        hidden |= Q(submission__role=Submission.Role.TEST)
    return labs.exclude(hidden)


def class_view(access: CompetitionAccess) -> list[Placed]:
    """Each team's latest lab, and the latest of each rule of the viewer's and of the staff's."""
    masked = access.competition.pseudonyms and not access.is_staff
    team_name = "submission__team__pseudonym" if masked else "submission__team__name"
    own = access.team.pk if access.team else 0
    rows = _finished(access).values_list(
        *("submission", "submission__team", team_name, "submission__name"),
        *("method", "bias2", "variance", "noise", "error"),
    )
    latest = {}
    for submission_id, team_id, team, baseline, method, *terms in rows.order_by("id"):
        group = "mine" if team_id == own else "team" if team_id else "baseline"
        name = team if group == "team" else baseline or f"#{submission_id}"
        opens = submission_id if access.is_staff or group == "mine" else None
        whose = (group, team_id if group == "team" else submission_id)
        latest[method, whose] = Placed(name, group, opens, method, *terms)
    return sorted(latest.values(), key=lambda placed: (placed.method, placed.error))
