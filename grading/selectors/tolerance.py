"""One tolerance for everybody. A team's own error would let erratic predictions pass."""

from math import sqrt
from typing import NamedTuple

from analysis.selectors.estimates import baseline_standard_error
from competitions.access import CompetitionAccess
from competitions.models import CUSTOM, PENDING, Status, Submission


class Suggestion(NamedTuple):
    value: float | None = None
    pending: bool = False


def suggest_tolerance(access: CompetitionAccess, name: str, board: str) -> Suggestion:
    """The baseline's standard error, to two figures.

    Students read the tolerance, so it comes from the public rows, scaled to the board's size.
    """
    access.require_staff()
    competition, solution = access.competition, access.competition.solution
    baseline = competition.submissions.filter(role=Submission.Role.BASELINE, name=name).first()
    if baseline is None or solution.metric == CUSTOM:
        return Suggestion()
    if baseline.status != Status.SCORED:
        return Suggestion(pending=baseline.status in PENDING)
    error = baseline_standard_error(competition, baseline, "public")
    if error is None:
        return Suggestion(pending=True)
    if solution.n_private:
        ratio = solution.n_public / solution.n_private
        error *= {"private": sqrt(ratio), "mean": sqrt(1 + ratio) / 2}.get(board, 1)
    return Suggestion(float(f"{error:.2g}"))
