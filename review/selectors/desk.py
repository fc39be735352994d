"""The teams as a marker goes through them."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from competitions.access import CompetitionAccess
from competitions.models import Attachment
from competitions.selectors.boards import Row, board_for
from competitions.selectors.teams import teams_for
from grading.selectors.marks import marking_progress


@dataclass(frozen=True)
class Pile:
    """What a team has handed in, and how far its marking has come."""

    team_id: int
    name: str
    disqualified: bool
    public: Row | None
    private: Row | None
    reports: int
    code: int
    marks_entered: int
    marks_wanted: int

    @property
    def unmarked(self) -> bool:
        return self.marks_entered < self.marks_wanted


def piles(access: CompetitionAccess, search: str = "") -> list[Pile]:
    """By name, an order that no new score or mark changes under the marker."""
    teams = teams_for(access, search).prefetch_related(None)
    public, private = (board_for(access, name).by_team for name in ("public", "private"))
    handed = Attachment.objects.filter(team__competition=access.competition)
    counts = handed.order_by().values_list("team", "kind").annotate(count=Count("id"))
    files = Counter({(team, kind): count for team, kind, count in counts})
    progress = marking_progress(access)
    return [
        Pile(
            pk,
            name,
            disqualified,
            public.get(pk),
            private.get(pk),
            files[pk, "report"],
            files[pk, "code"],
            *progress.get(pk, (0, 0)),
        )
        for pk, name, disqualified in teams.values_list("pk", "name", "disqualified")
    ]
