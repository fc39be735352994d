"""The leaderboards, as each viewer may see them."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from django.utils.translation import gettext

from competitions.access import CompetitionAccess
from competitions.models import Competition
from competitions.selectors.teams import teams_for
from scoring.ranking import best_first

BoardName = Literal["public", "private"]
BOARDS_KEPT = 64


class Row(NamedTuple):
    """A baseline has no team and no rank. Late work has no rank."""

    rank: int | None
    team_id: int | None
    name: str  # blank for the constant baseline, which each reader sees in their language
    score: float
    submission_id: int
    entries: int
    last_at: datetime
    late: bool
    move: int | None  # places gained since the public board
    secondary: Mapping[str, float | None]

    @property
    def label(self) -> str:
        return self.name or gettext("Constant")


@dataclass(frozen=True)
class Board:
    """Best first. A student's has rounded scores and, if the instructor chose, pseudonyms."""

    name: BoardName
    rows: Sequence[Row]
    # Whatever is costly to derive from the rows. It is dropped with them.
    memo: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    @cached_property
    def baselines(self) -> list[Row]:
        return [row for row in self.rows if row.team_id is None]

    @cached_property
    def late(self) -> list[Row]:
        return [row for row in self.rows if row.late]

    @cached_property
    def by_team(self) -> dict[int | None, Row]:
        return {row.team_id: row for row in [*self.late, *self.ranked]}

    @cached_property
    def positions(self) -> dict[int, int]:
        """Where each submission is among the rows."""
        return {row.submission_id: position for position, row in enumerate(self.rows)}


_kept: dict[tuple[int, BoardName, bool], tuple[object, Board]] = {}


def board_for(access: CompetitionAccess, name: BoardName) -> Board:
    if name == "private":
        access.require_private()
    return board_of(access.competition, name, staff=access.is_staff)


def board_of(competition: Competition, name: BoardName, *, staff: bool) -> Board:
    """This checks no permission. The revision was read first, so the rows are never older."""
    key = (competition.pk, name, staff)
    revision, board = _kept.get(key, (None, None))
    if board is None or revision != competition.revision:
        board = Board(name, _rows(competition, name, staff))
        if len(_kept) >= BOARDS_KEPT:
            _kept.clear()
        _kept[key] = (competition.revision, board)
    return board


def search(access: CompetitionAccess, board: Board, text: str) -> Sequence[Row]:
    """By the name on the board, whatever its accents. Staff can also search for a member."""
    if not text:
        return board.rows
    theirs = set(teams_for(access, text).values_list("pk", flat=True)) if access.is_staff else ()
    if "names" not in board.memo:
        board.memo["names"] = [_plain(row.name) for row in board.rows]
    named, wanted = zip(board.rows, board.memo["names"], strict=True), _plain(text)
    return [row for row, name in named if wanted in name or row.team_id in theirs]


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def shown(competition: Competition, score: float | None, staff: bool) -> float | None:
    return score if staff or score is None else round(score, competition.decimals)


def _rows(competition: Competition, name: BoardName, staff: bool) -> list[Row]:
    source = "final" if name == "private" else "best"
    masked = competition.pseudonyms and not staff
    # One query, with the direction in it, so that a rescore never shows half done.
    found = list(
        competition.standings.values_list(
            f"{name}_score",
            f"{source}_at",
            source,
            "public_score",
            "best_at",
            "best",
            "team",
            "late",
            "team__pseudonym" if masked else "team__name",
            "best__name",
            "entries",
            "last_at",
            f"{source}__secondary_{name}",
            "competition__current_solution__higher_is_better",
            "competition__current_solution__ladder",
        )
    )
    if not found:
        return []
    *_, higher, ladder = found[0]
    public_ranks = {}
    if name == "private":
        on_time = [values for values in found if values[6] and not values[7]]
        by_public = best_first(on_time, lambda values: values[3:6], higher)
        public_ranks = {values[6]: place for place, values in enumerate(by_public, 1)}
    rows, place = [], 0
    for values in best_first(found, lambda values: values[:3], higher):
        team_id, late, team, baseline, entries, last_at, secondary = values[6:13]
        ranked = bool(team_id) and not late
        place += ranked
        if ladder and not staff and name == "public":
            secondary = {}
        rows.append(
            Row(
                place if ranked else None,
                team_id,
                team or baseline,
                values[0] if staff else round(values[0], competition.decimals),
                values[2],
                entries,
                last_at,
                late,
                public_ranks[team_id] - place if ranked and public_ranks else None,
                {key: shown(competition, value, staff) for key, value in secondary.items()},
            )
        )
    return rows


class Person(NamedTuple):
    enrolment_id: int
    name: str
    email: str
    student_id: str

    def __str__(self) -> str:
        return self.name or self.email or self.student_id


def members_by_team(
    access: CompetitionAccess, team_ids: Sequence[int | None] | None = None
) -> defaultdict[int | None, list[Person]]:
    """Who is who, for staff. Never cached: a roster changes without the board."""
    access.require_staff()
    members = access.competition.members.all()
    if team_ids is not None:
        members = members.filter(team__in=[one for one in team_ids if one])
    found: defaultdict[int | None, list[Person]] = defaultdict(list)
    fields = ("enrolment", "enrolment__name", "enrolment__email", "enrolment__student_id")
    for team_id, *person in members.values_list("team", *fields):
        found[team_id].append(Person(*person))
    return found
