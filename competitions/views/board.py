"""The leaderboard page."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from accounts.requests import SignedInRequest
from common.requests import PAGE_SIZE, page_of, searched
from competitions.access import CompetitionAccess
from competitions.hooks import Column, registry
from competitions.selectors.boards import Board, Row, board_for, members_by_team, search
from competitions.selectors.data import metric_text
from competitions.views.downloads import asked_board
from competitions.views.frame import open_page, render_page

ROWS_ABOVE_THE_FOLD = 8
ROWS_KEPT = 5000
# Filed under all that a row shows, so never stale. In a rush, a score changes few of a page's rows.
_drawn: dict[object, str] = {}


class Drawing(NamedTuple):
    columns: list[Column]
    head: SafeString
    rows: SafeString


@login_required
def leaderboard(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    board = board_for(access, asked_board(request, "private" if access.revealed else "public"))
    text = searched(request)
    page = page_of(request, search(access, board, text))
    rows = page.object_list
    assert isinstance(rows, Sequence)
    drawing = _drawing(access, board, rows)
    context: dict[str, Any] = {"board": board, "page": page, "q": text, "drawing": drawing}
    context["rows"] = drawing.rows
    if mine := access.team and board.by_team.get(access.team.pk):
        marker = f'<tr id="team-{mine.team_id}{"-late" * mine.late}"'
        marked = drawing.rows.replace(marker, f'{marker} class="mine" aria-current="true"')
        context["rows"] = mark_safe(marked)
        if mine not in rows[:ROWS_ABOVE_THE_FOLD]:
            context |= _shape(access, board) | {
                "mine": mine,
                "my_page": board.positions[mine.submission_id] // PAGE_SIZE + 1,
            }
    return render_page(request, access, "competitions/leaderboard.html", context)


def _shape(access: CompetitionAccess, board: Board) -> dict[str, Any]:
    """The optional columns that this board has."""
    secondary = board.rows[0].secondary if board.rows else {}
    return {
        "moves": board.name == "private",
        "secondary": [metric_text(name) for name in secondary],
        "decimals": access.competition.decimals,
    }


def _drawing(access: CompetitionAccess, board: Board, rows: Sequence[Row]) -> Drawing:
    columns = [column for hook in registry.columns if (column := hook(access, board, rows))]
    people = members_by_team(access, [row.team_id for row in rows]) if access.is_staff else {}
    shape = _shape(access, board) | {"is_staff": access.is_staff}
    common = (get_language(), access.course.time_zone, repr(shape))
    floor, below_floor = access.competition.irreducible_error, _first_below_floor(access, board)
    lines = []
    for row in rows:
        line = {
            "people": tuple(people.get(row.team_id, ())),
            "cells": tuple(one.cells.get(row.submission_id, "") for one in columns),
            "floor": floor if row.submission_id == below_floor else None,
        }
        key = (common, row[:-1], *row.secondary.items(), *line.values())
        if (html := _drawn.get(key)) is None:
            if len(_drawn) >= ROWS_KEPT:
                _drawn.clear()
            context = shape | line | {"row": row}
            html = _drawn[key] = render_to_string("competitions/parts/board_row.html", context)
        lines.append(html)
    head = render_to_string("competitions/parts/board_head.html", shape | {"columns": columns})
    return Drawing(columns, head, mark_safe("".join(lines)))


def _first_below_floor(access: CompetitionAccess, board: Board) -> int | None:
    """The submission that the line of irreducible error is drawn above."""
    floor = access.competition.irreducible_error
    if floor is None:
        return None
    sign = -1 if access.competition.solution.higher_is_better else 1
    place = bisect_left(board.rows, sign * floor, key=lambda row: sign * row.score)
    return board.rows[place].submission_id if place < len(board.rows) else None
