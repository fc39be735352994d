"""The Analysis tab: overfitting, comparing two submissions, and reports."""

from statistics import fmean
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from analysis.selectors import comparing, reports
from analysis.selectors.overfitting import baseline_fits, shake_up, team_fits
from analysis.views import charts
from common.requests import number_in
from competitions.access import CompetitionAccess, submissions_for
from competitions.models import CUSTOM, Submission
from competitions.selectors.boards import board_for
from competitions.views.downloads import asked_board
from competitions.views.frame import open_page, render_page

MOVERS = 5


def _render(
    request: SignedInRequest, access: CompetitionAccess, page: str, context: dict[str, Any]
) -> HttpResponse:
    context |= {"page": page, "custom": access.competition.solution.metric == CUSTOM}
    return render_page(request, access, f"analysis/{page}.html", context, tab="analysis")


@login_required
def overfitting(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    competition = access.competition
    own = access.team.pk if access.team else None
    team_id = number_in(request, "team") if access.is_staff else own
    fits, baselines = team_fits(access, team_id), baseline_fits(access)
    drawn = [
        charts.over_time(competition, fits),
        charts.against_complexity(competition, fits, _("The team's scores against complexity")),
        charts.against_complexity(competition, baselines, _("The baselines against complexity")),
    ]
    context: dict[str, Any] = {
        "team_id": team_id,
        "teams": board_for(access, "public").by_team.values() if access.is_staff else (),
        "charts": [chart for chart in drawn if chart],
        "fits": [fit for fit in reversed(fits) if fit.train_score is not None],
        "baselines": [fit for fit in baselines if fit.train_score is not None],
    }
    gaps = (fit.gap for fit in [*fits, *baselines] if fit.gap)
    context["formula"] = next((gap.formula for gap in gaps), "")
    if access.sees_private and (moves := shake_up(access)):
        movers = sorted((m for m in moves if m.gained), key=lambda move: -abs(move.gained))
        context |= {
            "class_charts": [
                charts.public_against_private(competition, moves, team_id),
                charts.shake_up(moves, team_id),
            ],
            "mean_move": f"{fmean(abs(move.gained) for move in moves):.1f}",
            "movers": movers[:MOVERS],
        }
    return _render(request, access, "overfitting", context)


@login_required
def compare(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    board = asked_board(request, "public")
    a, b = number_in(request, "a"), number_in(request, "b")
    offered = comparing.choices(access, board, *filter(None, [a, b]))
    own = [choice for choice in offered.values() if choice.own]
    a = a or next((choice.id for choice in [*own, *offered.values()]), None)
    b = b or next((pk for pk in offered if pk != a), None)
    context: dict[str, Any] = {
        "board": board,
        "sides": [("a", _("Submission A"), a), ("b", _("Submission B"), b)],
        "own": sorted(own, key=lambda choice: -choice.id),
        "others": [choice for choice in offered.values() if not choice.own],
        "enough": len(offered) > 1,
    }
    try:
        context["found"] = comparing.comparison(access, board, a, b) if a and b else None
    except ValidationError as refusal:
        context["refusal"] = refusal.message
    except Http404:  # as when the board has moved on since the form was drawn
        context["refusal"] = _("One of those is not on this board. Choose again.")
    return _render(request, access, "compare", context)


@login_required
def report(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    if not access.sees_private or access.competition.solution.metric == CUSTOM:
        return _render(request, access, "reports", {})
    board, asked = board_for(access, "private"), number_in(request, "submission")
    offered = comparing.choices(access, "private", *filter(None, [asked]))
    mine = submissions_for(access).filter(pk__in=[*offered, asked or 0]).in_bulk()
    allowed = {pk: one for pk, one in mine.items() if reports.has_report(access, one)}
    if asked and asked not in allowed:
        raise Http404
    defaults = [*(row.submission_id for row in [*board.ranked, *board.rows]), *allowed]
    chosen = asked or next((pk for pk in defaults if pk in allowed), None)
    whole = reports.class_report(access)
    context = {
        "options": [choice for pk, choice in offered.items() if pk in allowed],
        "chosen": chosen,
        "whole": whole,
        "leader": board.ranked[0] if board.ranked else None,
        **(_submission_report(access, allowed[chosen]) if chosen else {}),
    }
    return _render(request, access, "reports", context)


def _submission_report(access: CompetitionAccess, submission: Submission) -> dict[str, Any]:
    seen = reports.submission_report(access, submission)
    drawn, context = [], {"seen": seen.status}
    if histogram := seen.summary.get("residuals"):
        drawn.append(charts.residuals(**histogram))
    if curve := seen.summary.get("roc"):
        drawn.append(charts.roc(curve))
    if seen.rows:
        drawn.append(charts.predicted_against_observed(seen.rows, access.competition.decimals))
    matrix = seen.summary.get("confusion") or {"classes": [], "counts": []}
    confusion = [
        (
            name,
            [
                (count, _shade(count, sum(counts), place == row))
                for place, count in enumerate(counts)
            ],
        )
        for row, (name, counts) in enumerate(zip(matrix["classes"], matrix["counts"], strict=True))
    ]
    return context | {"charts": drawn, "confusion": confusion}


def _shade(count: int, total: int, right: bool) -> str:
    if not count:
        return "muted"
    return f"bg-{'success' if right else 'danger'} bg-opacity-{25 if count > total / 5 else 10}"
