"""Keeping the boards' rows in step with the submissions. Call these while holding the lock."""

from collections.abc import Collection, Sequence

from competitions.models import Competition, Standing
from competitions.rules import finals
from competitions.rules.finals import Candidate
from competitions.selectors.candidates import baseline_candidates, candidates_by_team
from competitions.services.locking import save


def refresh_teams(competition: Competition, team_ids: Collection[int] | None = None) -> None:
    """Work out again where these teams stand, or else every team."""
    rows = [
        _standing(competition, candidates, team_id, late)
        for (team_id, late), candidates in candidates_by_team(competition, team_ids).items()
    ]
    old = competition.standings.exclude(team=None)
    (old if team_ids is None else Standing.objects.filter(team__in=team_ids)).delete()
    Standing.objects.bulk_create(rows, batch_size=500)
    unscored = any(row.final_unscored for row in rows) or (
        competition.final_unscored and old.filter(final_unscored=True).exists()
    )
    save(competition, final_unscored=unscored)


def refresh_baselines(competition: Competition) -> None:
    competition.standings.filter(team=None).delete()
    Standing.objects.bulk_create(
        _standing(competition, [baseline]) for baseline in baseline_candidates(competition)
    )
    save(competition)


def _standing(
    competition: Competition,
    candidates: Sequence[Candidate],
    team_id: int | None = None,
    late: bool = False,
) -> Standing:
    higher = competition.solution.higher_is_better
    best = finals.by_public(candidates, higher)[0]
    chosen = finals.finals(candidates, competition.final_selections, higher)
    final = finals.counting(chosen, higher)
    return Standing(
        competition=competition,
        team_id=team_id,
        late=late,
        entries=len(candidates),
        last_at=max(one.received_at for one in candidates),
        best_id=best.id,
        best_at=best.received_at,
        public_score=best.public,
        final_id=final.id if final else None,
        final_at=final.received_at if final else None,
        private_score=final.private if final else None,
        final_unscored=any(one.private is None for one in chosen),
    )
