"""Scoring everything again under a corrected solution, aside, and then switching over at once."""

import time
from itertools import groupby
from operator import attrgetter

from django.db.models import OuterRef, Q, QuerySet, Subquery

from competitions.models import PENDING, Competition, Rescored, Solution, Status, Submission
from competitions.models.submissions import RESULT_FIELDS
from competitions.services import samples, standings
from competitions.services.locking import locked, save
from competitions.work.judging import assess_in_turn

SLICE_SECONDS = 5.0
BATCH = 200


def rescorable(competition: Competition) -> QuerySet[Submission]:
    """Waiting and failed uploads are left out: they meet the new solution when their turn comes."""
    judged = competition.submissions.exclude(status__in=[*PENDING, Status.FAILED])
    return judged.filter(Q(is_code=False) | ~Q(output=""))


def _remaining(competition: Competition, solution: Solution) -> QuerySet[Submission]:
    return rescorable(competition).exclude(pk__in=solution.rescored.values("submission"))


def progress(competition: Competition) -> tuple[int, int]:
    """How many submissions are done, and of how many."""
    done = Rescored.objects.filter(solution=competition.next_solution_id or 0).count()
    return done, max(rescorable(competition).count(), done)


def rescore(competition: Competition) -> bool:
    """Work for a few seconds. True if there is more to do."""
    solution = competition.next_solution
    if solution is None:
        return False
    stop = time.monotonic() + SLICE_SECONDS
    while batch := _next_batch(competition, solution):
        for _, team in groupby(batch, attrgetter("team_id")):
            Rescored.objects.bulk_create(
                [
                    Rescored(submission=submission, solution=solution, **vars(outcome))
                    for submission, outcome in assess_in_turn(team, solution)
                ],
                update_conflicts=True,
                unique_fields=["submission", "solution"],
                update_fields=["status", *RESULT_FIELDS],
            )
            if time.monotonic() > stop:
                return True
    with locked(competition) as fresh:
        if fresh.next_solution_id != solution.pk or _remaining(fresh, solution).exists():
            return True
        switch(fresh, solution)
    return False


def _next_batch(competition: Competition, solution: Solution) -> list[Submission]:
    remaining = _remaining(competition, solution).order_by("team", "id")
    batch = list(remaining[:BATCH])
    if solution.ladder and batch and batch[0].team_id:
        # Each step depends on those before it, so a team is done whole.
        return list(rescorable(competition).filter(team=batch[0].team_id).order_by("id"))
    return batch


def switch(competition: Competition, solution: Solution) -> None:
    """Call this while holding the lock."""
    staged = Rescored.objects.filter(solution=solution, submission=OuterRef("pk"))
    done = competition.submissions.filter(pk__in=solution.rescored.values("submission"))
    done.update(
        solution=solution,
        **{name: Subquery(staged.values(name)) for name in ("status", *RESULT_FIELDS)},
    )
    # The file was fine by the rules of its day, so its rejection costs nothing.
    done.filter(status=Status.REJECTED, is_code=False).update(charged=False)
    Rescored.objects.filter(solution__competition=competition).delete()
    save(competition, current_solution=solution, next_solution=None)
    samples.follow_solution(competition)
    standings.refresh_baselines(competition)
    standings.refresh_teams(competition)
