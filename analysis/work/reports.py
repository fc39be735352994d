"""Computing reports on the private rows."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from analysis.models import Report, basis_of
from analysis.selectors.reports import class_basis
from analysis.work.resampling import cells_of, rows_of, scored
from competitions.models import CUSTOM, Competition, Solution, Submission
from competitions.selectors.boards import board_of
from competitions.selectors.keys import key_of
from competitions.work.judging import predictions_of
from scoring.metrics.base import Array
from scoring.ranking import loss
from scoring.statistics import reports
from scoring.statistics.bootstrap import board_rows

BLENDS = (3, 5, 10)
MOST_CELLS = 30_000_000  # of predictions read to find the hardest rows


class Private:
    """The private rows of the key, and of any submission."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.rows = board_rows(key_of(solution), rows_of(solution, "private"))
        self.key = key_of(solution).take(self.rows)

    def predictions(self, submission: Submission) -> Array:
        return np.asarray(predictions_of(submission, self.solution)[self.rows])


def report_submission(competition: Competition, id: int) -> None:
    for submission in scored(competition, [id]):
        private = Private(competition.solution)
        key, values = private.key, private.predictions(submission)
        residuals, confusion = reports.residuals(key, values), reports.confusion(key, values)
        summary = {
            "residuals": residuals and asdict(residuals),
            "confusion": confusion and asdict(confusion),
            "roc": reports.roc_curve(key, values),
        }
        points = reports.predicted_against_observed(key, values) or []
        _store(competition, submission, basis_of(submission, competition.solution), summary, points)


def report_class(competition: Competition) -> None:
    if competition.solution.metric == CUSTOM:
        return
    board, private = board_of(competition, "private", staff=True), Private(competition.solution)
    by_id = {one.pk: one for one in scored(competition, [r.submission_id for r in board.ranked])}
    finals = [by_id[row.submission_id] for row in board.ranked if row.submission_id in by_id]
    asked = finals[:: 1 + len(finals) * cells_of(competition.solution) // MOST_CELLS]
    hardest = reports.hardest_rows(private.key, map(private.predictions, asked))
    summary = {"blends": _blends(private, finals, [row.score for row in board.ranked])}
    rows = [asdict(row) for row in hardest]
    _store(competition, None, class_basis(competition, board), summary, rows)


def _blends(
    private: Private, finals: Sequence[Submission], scores: Sequence[float]
) -> list[dict[str, Any]]:
    key, higher = private.key, private.solution.higher_is_better
    top = [private.predictions(one) for one in finals[: max(BLENDS)]]
    blends = []
    for size in sorted({min(size, len(top)) for size in BLENDS} - {0, 1}):
        values = reports.blend(key, top[:size])
        score = math.nan if values is None else float(key.evaluate(values, np.ones(key.n_rows))[0])
        if math.isfinite(score):
            ahead = sum(loss(other, higher) < loss(score, higher) for other in scores)
            blends.append({"teams": size, "score": score, "rank": 1 + ahead})
    return blends


def _store(
    competition: Competition,
    submission: Submission | None,
    basis: str,
    summary: dict[str, Any],
    rows: Sequence[object],
) -> None:
    fields = {"basis": basis, "summary": summary, "rows": rows}
    Report.objects.update_or_create(competition=competition, submission=submission, defaults=fields)
