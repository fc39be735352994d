"""Training, public and private scores side by side.

Everything comes from boards and entries, which hold only what the viewer may know.
"""

from dataclasses import dataclass

from common.refusals import say
from competitions.access import CompetitionAccess, submissions_for
from competitions.models import Status
from competitions.selectors.boards import BoardName, board_for, shown
from competitions.selectors.submissions import Entry, entries
from scoring.metrics import METRICS
from scoring.ranking import best_first
from scoring.statistics.overfitting import relative_gap

MOST_LISTED = 200


@dataclass(frozen=True)
class Move:
    team_id: int | None
    team: str
    public_score: float
    private_score: float
    public_rank: int
    private_rank: int

    @property
    def gained(self) -> int:
        return self.public_rank - self.private_rank


@dataclass(frozen=True)
class Gap:
    """Between the training score and the test score of `board`."""

    board: BoardName
    relative: float | None
    formula: str
    verdict: str
    hint: str

    @property
    def percent(self) -> str:
        return "∞" if self.relative is None else f"{self.relative:.1%}"


@dataclass(frozen=True)
class Fit:
    """A model's scores. One that the Ladder withheld has no public score here."""

    submission_id: int
    name: str
    complexity: float | None
    train_score: float | None
    public_score: float | None
    private_score: float | None
    gap: Gap | None = None

    @property
    def test_score(self) -> float | None:
        return self.public_score if self.private_score is None else self.private_score


def shake_up(access: CompetitionAccess) -> list[Move]:
    """In the order of the private board."""
    private, public = board_for(access, "private"), board_for(access, "public").by_team
    return [
        Move(row.team_id, row.name, before.score, row.score, before.rank, row.rank)
        for row in private.ranked
        if row.rank and (before := public.get(row.team_id)) and before.rank
    ]


def team_fits(access: CompetitionAccess, team_id: int | None) -> list[Fit]:
    """Oldest first. A student gets their own team's, whichever is asked for."""
    found = submissions_for(access).filter(status=Status.SCORED, invalid_reason="")
    if access.is_staff:
        found = found.filter(team=team_id) if team_id else found.none()
    latest = found.select_related("team", "author").order_by("-id")[:MOST_LISTED]
    return [fit_of(access, entry) for entry in reversed(entries(access, latest))]


def fit_of(access: CompetitionAccess, entry: Entry) -> Fit:
    public = None if entry.withheld and not access.is_staff else entry.public_score
    scores = entry.train_score, public, entry.private_score
    return Fit(entry.id, entry.message, entry.complexity, *scores, _gap(access, *scores))


def baseline_fits(access: CompetitionAccess) -> list[Fit]:
    """Those that the instructor gave a complexity or training predictions."""
    competition, staff = access.competition, access.is_staff
    fits = []
    for one in competition.submissions.filter(role="baseline", status=Status.SCORED).order_by("id"):
        if one.complexity is not None or one.train_score is not None:
            private = one.private_score if access.sees_private else None
            train, public, private = (
                shown(competition, score, staff)
                for score in (one.train_score, one.public_score, private)
            )
            gap = _gap(access, train, public, private)
            fits.append(Fit(one.pk, one.name, one.complexity, train, public, private, gap))
    return fits


def _gap(
    access: CompetitionAccess, train: float | None, public: float | None, private: float | None
) -> Gap | None:
    competition = access.competition
    metric, test = METRICS.get(competition.solution.metric), public if private is None else private
    if metric is None or train is None or test is None:
        return None
    board: BoardName = "public" if private is None else "private"
    known = [row.score for row in board_for(access, board).baselines]
    best = best_first(
        [competition.irreducible_error, *known], lambda score: (score,), metric.higher_is_better
    )
    n_train = competition.report.get("n_train") or 0
    gap = relative_gap(metric, train, test, n_train, best[0] if best else None)
    return Gap(board, gap.relative, say(gap.formula), gap.verdict, say(gap.hint)) if gap else None
