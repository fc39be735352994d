"""Stored replicates. These functions check no permission."""

from collections.abc import Sequence

import numpy as np

from analysis.models import Resampled, basis_of
from analysis.services import stored_or_requested
from competitions.models import CUSTOM, Competition, Status, Submission
from competitions.selectors.boards import BoardName
from scoring.statistics.bootstrap import Estimate


def stored_estimates(
    competition: Competition, board: BoardName, submissions: Sequence[Submission]
) -> dict[int, Estimate]:
    """By submission id, for those that have been resampled under the current solution."""
    wanted = {one.pk: basis_of(one, competition.solution) for one in submissions}
    return {
        row.submission_id: Estimate(
            np.nan if row.score is None else row.score,
            np.frombuffer(row.replicates, "<f8"),
            row.dominated,
        )
        for row in Resampled.objects.filter(submission__in=wanted, board=board)
        if row.basis == wanted[row.submission_id]
    }


def estimates_of(
    competition: Competition, board: BoardName, submissions: Sequence[Submission]
) -> list[Estimate] | None:
    """One for each of these scored submissions, or None while a worker computes them."""
    ids = [one.pk for one in submissions]

    def read() -> list[Estimate] | None:
        found = stored_estimates(competition, board, submissions)
        return [found[pk] for pk in ids] if found.keys() >= set(ids) else None

    return stored_or_requested(read, competition, "resample", {"board": board, "ids": sorted(ids)})


def baseline_standard_error(
    competition: Competition, baseline: Submission, board: BoardName
) -> float | None:
    """A tolerance to suggest for a threshold, the same for every team.

    None for a custom metric, and until a worker has computed it. On the private board it depends on
    the private labels, so it is for staff until the reveal.
    """
    if competition.solution.metric == CUSTOM or baseline.status != Status.SCORED:
        return None
    found = estimates_of(competition, board, [baseline])
    return found[0].standard_error if found and np.isfinite(found[0].score) else None
