"""From the stored replicates of a board's rows to its intervals, ties and ranges of ranks."""

import math
from collections.abc import Mapping, Sequence

from django.utils import timezone

from analysis.models import BoardAnalysis
from analysis.selectors.estimates import stored_estimates
from analysis.selectors.uncertainty import Cell
from analysis.work.resampling import resample, rows_of, scored
from competitions.models import CUSTOM, Competition, Solution
from competitions.selectors.boards import BoardName, Row, board_of
from competitions.selectors.keys import key_of
from scoring.statistics.bootstrap import Estimate, count_units
from scoring.statistics.comparisons import standings

REST = 4  # times as long as the work took, so that a board takes at most a fifth of a core


def analyse_board(competition: Competition, board: BoardName) -> bool:
    solution, started = competition.solution, timezone.now()
    if solution.metric == CUSTOM:
        return False
    rows = board_of(competition, board, staff=True).rows
    submissions = scored(competition, [row.submission_id for row in rows])
    if board == "public":
        # Its interval, or its effect on the others' ranks, would tell what the Ladder withheld.
        submissions = [one for one in submissions if not one.withheld]
    if resample(competition, board, submissions):
        return True
    stored = stored_estimates(competition, board, submissions)
    cells, now = _cells(solution, board, rows, stored), timezone.now()
    fields = {"revision": competition.revision, "solution": solution, "cells": cells}
    BoardAnalysis.objects.update_or_create(
        competition=competition,
        board=board,
        defaults={**fields, "rest_until": now + REST * (now - started)},
    )
    return False


def _cells(
    solution: Solution, board: BoardName, rows: Sequence[Row], stored: Mapping[int, Estimate]
) -> list[Cell]:
    estimates = {pk: found for pk, found in stored.items() if math.isfinite(found.score)}
    cells = {row.submission_id: Cell(row.submission_id, row.score, bool(row.rank)) for row in rows}
    for pk, estimate in estimates.items():
        low, high = estimate.interval
        cells[pk] = cells[pk]._replace(low=low, high=high, dominated=estimate.dominated)
    if ranked := [row for row in rows if row.rank and row.submission_id in estimates]:
        found = standings(
            [estimates[row.submission_id] for row in ranked],
            solution.higher_is_better,
            count_units(key_of(solution), rows_of(solution, board)),
        )
        left_out = sum(cell.ranked for cell in cells.values()) - len(ranked)
        for row, standing in zip(ranked, found, strict=True):
            cells[row.submission_id] = cells[row.submission_id]._replace(
                tied_with_leader=standing.tied_with_leader,
                best_rank=standing.best_rank,
                worst_rank=standing.worst_rank + left_out,
            )
    return list(cells.values())
