"""A board's intervals, ties and ranges of ranks, as each viewer may see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from analysis.models import BoardAnalysis
from competitions.access import CompetitionAccess
from competitions.models import CUSTOM
from competitions.selectors.boards import Board, shown


class Cell(NamedTuple):
    """For one row of a board. Only a ranked row has a tie and a range of ranks."""

    submission_id: int
    score: float
    ranked: bool
    low: float | None = None
    high: float | None = None
    dominated: bool = False
    tied_with_leader: bool | None = None
    best_rank: int | None = None
    worst_rank: int | None = None


@dataclass(frozen=True)
class Uncertainty:
    """Until it is `ready`, rows that have not changed keep their intervals, but not their ranks."""

    ready: bool
    cells: Mapping[int, Cell]


def uncertainty_of(access: CompetitionAccess, board: Board) -> Uncertainty:
    """`board` comes from `board_for`, which has checked that the viewer may see it."""
    if access.competition.solution.metric == CUSTOM or not board.rows:
        return Uncertainty(True, {})
    # A result that the worker has yet to replace is kept for this request alone.
    kept: Uncertainty | None
    good_for, kept = board.memo.get("uncertainty", (None, None))
    if kept is None or good_for not in (None, access.now):
        stored = BoardAnalysis.objects.filter(
            competition=access.competition, board=board.name, solution=access.competition.solution
        ).first()
        kept = _fitted(access, board, [Cell(*cell) for cell in stored.cells] if stored else [])
        final = stored and stored.revision == access.competition.revision
        board.memo["uncertainty"] = (None if final else access.now, kept)
    return kept


def _fitted(access: CompetitionAccess, board: Board, stored: list[Cell]) -> Uncertainty:
    def visible(value: float | None) -> float | None:
        return shown(access.competition, value, access.is_staff)

    rows = {(row.submission_id, row.score, bool(row.rank)) for row in board.rows}
    fitting = [c for c in stored if (c.submission_id, visible(c.score), c.ranked) in rows]
    ready = len(fitting) == len(rows) == len(stored)
    cells = {}
    for cell in fitting:
        ranks = (cell.tied_with_leader, cell.best_rank, cell.worst_rank) if ready else ()
        cells[cell.submission_id] = Cell(
            cell.submission_id,
            visible(cell.score) or 0.0,
            cell.ranked,
            visible(cell.low),
            visible(cell.high),
            cell.dominated,
            *ranks,
        )
    return Uncertainty(ready, cells)
