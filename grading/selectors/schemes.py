"""A competition's scheme."""

from typing import Any

from competitions.access import CompetitionAccess
from competitions.models import Competition, Submission
from grading.models import StoredScheme
from grading.rules.schemes import Scheme, check_scheme, read_scheme
from scoring.ranking import best_first


def scheme_of(competition: Competition) -> Scheme:
    """This checks no permission."""
    stored = StoredScheme.objects.filter(competition=competition).first()
    return read_scheme(stored.definition) if stored else Scheme()


def is_graded(access: CompetitionAccess) -> bool:
    return StoredScheme.objects.filter(competition=access.competition).exists()


def scheme_json(access: CompetitionAccess) -> dict[str, Any]:
    """What `set_scheme` takes. It holds no id, so it fits a copy of the competition."""
    access.require_staff()
    return scheme_of(access.competition).to_json()


def baseline_names(competition: Competition) -> list[str]:
    """Weakest first, by public score. Those that wait for one come last."""
    baselines = competition.submissions.filter(role=Submission.Role.BASELINE).order_by("id")
    scores = dict(baselines.values_list("name", "public_score"))
    worst_first = not competition.solution.higher_is_better
    scored = best_first(scores, lambda name: (scores[name],), worst_first)
    return [*scored, *(name for name in scores if name not in scored)]


def checked_scheme(competition: Competition, given: Any) -> Scheme:
    scheme = read_scheme(given)
    check_scheme(scheme, competition.solution.higher_is_better, baseline_names(competition))
    return scheme
