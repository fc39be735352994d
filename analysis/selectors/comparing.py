"""Two submissions side by side."""

import math
from dataclasses import dataclass
from typing import Literal

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils.translation import gettext as _

from analysis.selectors.estimates import estimates_of
from competitions.access import CompetitionAccess, submissions_for
from competitions.models import CUSTOM, Status, Submission
from competitions.selectors.boards import BoardName, board_for, shown
from competitions.selectors.submissions import name_of, sees_private_of
from scoring.ranking import loss
from scoring.statistics.comparisons import compare

MOST_LISTED = 200


@dataclass(frozen=True)
class Choice:
    id: int
    name: str
    score: float | None
    own: bool = False
    message: str = ""


@dataclass(frozen=True)
class Comparison:
    """`difference` is A's score minus B's. `better` is None if the test set cannot tell."""

    a: Choice
    b: Choice
    status: Literal["pending", "ready"]
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    better: Literal["a", "b"] | None = None
    dominated: bool = False


def _own_choice(access: CompetitionAccess, board: BoardName, one: Submission) -> Choice | None:
    if board == "private":
        score = one.private_score if sees_private_of(access, one) else None
    else:
        score = None if one.withheld and not access.is_staff else one.public_score
    if score is None or one.status != Status.SCORED:
        return None
    visible = shown(access.competition, score, access.is_staff)
    return Choice(one.pk, name_of(one), visible, own=True, message=one.message)


def choices(access: CompetitionAccess, board: BoardName, *also: int) -> dict[int, Choice]:
    """The board's rows and the viewer's latest submissions, whose true score the viewer may know.

    `also` names older ones. For staff, every submission is their own.
    """
    rows = board_for(access, board).rows
    # A late row, or one whose earlier step was invalidated, can stand on a withheld submission.
    hidden = set()
    if board == "public" and access.competition.solution.ladder:
        hidden = set(access.competition.standings.filter(best__withheld=True).values_list("best"))
    found = {
        row.submission_id: Choice(row.submission_id, row.label, row.score)
        for row in rows
        if (row.submission_id,) not in hidden
    }
    own = submissions_for(access).filter(status=Status.SCORED).select_related("team")
    for one in [*own.order_by("-id")[:MOST_LISTED], *own.filter(pk__in=also)]:
        choice = _own_choice(access, board, one)
        if choice and not (access.is_staff and one.pk in found):
            found[one.pk] = choice
    return found


def comparison(access: CompetitionAccess, board: BoardName, a: int, b: int) -> Comparison:
    competition, offered = access.competition, choices(access, board, a, b)
    if competition.solution.metric == CUSTOM:
        raise ValidationError(_("Submissions cannot be compared under a custom metric."))
    submissions = competition.submissions.filter(status=Status.SCORED).in_bulk([a, b])
    for pk in (a, b):
        if pk not in offered and submissions_for(access).filter(pk=pk).exists():
            message = _("Submission %(id)s has no score on this board that you may see.")
            raise ValidationError(message % {"id": pk})
        if pk not in offered or pk not in submissions:
            raise Http404
    estimates = estimates_of(competition, board, [submissions[a], submissions[b]])
    if estimates is None:
        return Comparison(offered[a], offered[b], "pending")
    found = compare(*estimates)
    ahead = loss(found.difference, competition.solution.higher_is_better) < 0
    difference, low, high = (
        shown(competition, value, access.is_staff) if math.isfinite(value) else None
        for value in (found.difference, found.low, found.high)
    )
    return Comparison(
        offered[a],
        offered[b],
        "ready",
        difference,
        low,
        high,
        round(found.p_value, 3),
        ("a" if ahead else "b") if found.significant else None,
        any(estimate.dominated for estimate in estimates),
    )
