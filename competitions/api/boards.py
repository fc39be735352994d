import json
from datetime import datetime
from typing import Any

from django.http import HttpResponse
from ninja import Field, Router, Schema

from accounts.requests import SignedInRequest
from competitions.access import open_competition
from competitions.selectors.boards import Board, BoardName, Row, board_for, members_by_team
from competitions.views import downloads

router = Router(tags=["leaderboards"])


class BaselineOut(Schema):
    name: str
    score: float
    submission_id: int


class EntryOut(Schema):
    rank: int | None
    team_id: int
    team: str
    score: float
    submissions: int
    last_at: datetime
    move: int | None = Field(None, description="Private board: places gained since the public.")
    secondary: dict[str, float | None] = {}
    members: list[str] = Field([], description="Emails, for staff.")


class BoardOut(Schema):
    board: BoardName
    entries: list[EntryOut]
    baselines: list[BaselineOut]
    late: list[EntryOut] = Field(description="Late work takes no rank.")


def _entry(row: Row) -> dict[str, Any]:
    entry = {
        "rank": row.rank,
        "team_id": row.team_id,
        "team": row.name,
        "score": row.score,
        "submissions": row.entries,
        "last_at": row.last_at.isoformat(timespec="seconds"),
    }
    optional = {"move": row.move, "secondary": row.secondary or None}
    return entry | {name: value for name, value in optional.items() if value is not None}


def _reply(board: Board) -> dict[str, Any]:
    return {
        "board": board.name,
        "entries": [_entry(row) for row in board.ranked],
        "baselines": [
            {"name": row.name or "Constant", "score": row.score, "submission_id": row.submission_id}
            for row in board.baselines
        ],
        "late": [_entry(row) for row in board.late],
    }


def _encoded(reply: dict[str, Any]) -> bytes:
    return json.dumps(reply, separators=(",", ":")).encode()


@router.get("/competitions/{slug}/leaderboard", response=BoardOut)
def leaderboard(request: SignedInRequest, slug: str, board: BoardName = "public") -> HttpResponse:
    """The whole board. Students get the private one after the reveal."""
    access = open_competition(request.user, slug)
    found = board_for(access, board)
    if access.is_staff:
        reply, members = _reply(found), members_by_team(access)
        for entry in [*reply["entries"], *reply["late"]]:
            entry["members"] = [person.email or str(person) for person in members[entry["team_id"]]]
        body = _encoded(reply)
    else:
        body = found.memo.get("json") or found.memo.setdefault("json", _encoded(_reply(found)))
    return HttpResponse(body, content_type="application/json")


@router.get("/competitions/{slug}/leaderboard.csv")
def leaderboard_csv(
    request: SignedInRequest, slug: str, board: BoardName = "public"
) -> HttpResponse:
    """With Kaggle's columns."""
    return downloads.board_csv(request, slug)
