"""Computing and storing each submission's replicates, once."""

import math
from collections.abc import Collection, Sequence

from analysis.models import Resampled, basis_of
from competitions.models import CUSTOM, Competition, Solution, Status, Submission
from competitions.selectors.boards import BoardName
from competitions.selectors.keys import key_of
from competitions.work.judging import predictions_of
from scoring.statistics.bootstrap import bootstrap

SEED = 0
# One batch: enough to share the drawing of the resamples, few enough to bound memory and time.
BATCH_CELLS = 6_000_000
BATCH_SUBMISSIONS = 100


def rows_of(solution: Solution, board: BoardName) -> BoardName:
    """With no private rows, the private board is scored on the public ones."""
    return board if solution.n_private else "public"


def cells_of(solution: Solution) -> int:
    """How many values one submission holds."""
    return solution.n_rows * len(solution.prediction_columns)


def scored(competition: Competition, ids: Collection[int]) -> list[Submission]:
    if competition.solution.metric == CUSTOM:
        return []
    return list(competition.submissions.filter(pk__in=ids, status=Status.SCORED).order_by("id"))


def resample(competition: Competition, board: BoardName, submissions: Sequence[Submission]) -> bool:
    """One batch of those that lack replicates. True if more remain."""
    solution = competition.solution
    stored = Resampled.objects.filter(submission__in=submissions, board=board)
    done = set(stored.values_list("submission", "basis"))
    missing = [one for one in submissions if (one.pk, basis_of(one, solution)) not in done]
    if not missing:
        return False
    batch = missing[: max(1, min(BATCH_SUBMISSIONS, BATCH_CELLS // cells_of(solution)))]
    predictions = [predictions_of(one, solution) for one in batch]
    estimates = bootstrap(key_of(solution), rows_of(solution, board), predictions, SEED)
    Resampled.objects.bulk_create(
        [
            Resampled(
                submission=one,
                board=board,
                basis=basis_of(one, solution),
                score=estimate.score if math.isfinite(estimate.score) else None,
                dominated=estimate.dominated,
                replicates=estimate.replicates.astype("<f8").tobytes(),
            )
            for one, estimate in zip(batch, estimates, strict=True)
        ],
        update_conflicts=True,
        unique_fields=["submission", "board"],
        update_fields=["basis", "score", "dominated", "replicates"],
    )
    return len(missing) > len(batch)


def resample_chosen(competition: Competition, board: BoardName, ids: list[int]) -> bool:
    return resample(competition, board, scored(competition, ids))
