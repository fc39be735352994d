"""A team's history, the staff's list of everything, and one submission's page."""

from collections.abc import Sequence

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.charts import Chart, Point, Series
from common.requests import back, number_in, page_of, searched, typed
from competitions.access import CompetitionAccess, open_competition, open_submission
from competitions.models import Status
from competitions.selectors import submissions
from competitions.selectors.data import metric_text, ranking_metric
from competitions.selectors.situation import deadline_of
from competitions.selectors.submissions import Entry
from competitions.services import retries, review, selection
from competitions.views.frame import open_page, render_page
from competitions.views.uploading import result_of


@login_required
def history(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    if access.is_staff:
        return redirect("review_list", slug)
    page = page_of(request, submissions.listed(access))
    entries, deadline = submissions.entries(access, page), deadline_of(access)
    numbered = [
        (page.paginator.count - page.start_index() + 1 - i, e) for i, e in enumerate(entries)
    ]
    context = {
        "page": page,
        "entries": entries,
        "lines": [(one, selection.is_open(access, deadline, one)) for one in entries],
        "chart": _chart(access, numbered),
        "waiting": next((one for one in entries if one.pending), None),
    }
    return render_page(request, access, "competitions/history.html", context)


def _chart(access: CompetitionAccess, numbered: Sequence[tuple[int, Entry]]) -> Chart | None:
    scored = [(n, one) for n, one in reversed(numbered) if one.status == Status.SCORED]
    if len(scored) < 2:
        return None
    lines = {
        _("Public"): [Point(n, one.public_score, f"#{one.id}") for n, one in scored],
        _("Private"): [Point(n, one.private_score, f"#{one.id}") for n, one in scored],
        _("Training"): [Point(n, one.train_score, f"#{one.id}") for n, one in scored],
    }
    series = [
        Series(name, known)
        for name, points in lines.items()
        if (known := [point for point in points if point.y is not None])
    ]
    metric = ranking_metric(access.competition.solution)
    direction = _("Higher is better.") if metric.higher_is_better else _("Lower is better.")
    decimals = access.competition.decimals
    return Chart(_("Your scores"), _("Submission"), metric.title, series, direction, decimals)


@login_required
def review_list(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_staff()
    text, status, team_id = (
        searched(request),
        searched(request, "status"),
        number_in(request, "team"),
    )
    page = page_of(request, submissions.filtered(access, text, status, team_id))
    context = {
        "page": page,
        "entries": submissions.entries(access, page),
        "q": text,
        "status": status,
        "statuses": [*Status.choices, ("invalid", _("Invalid")), ("selected", _("Selected"))],
        "team": access.competition.teams.filter(pk=team_id).first() if team_id else None,
    }
    return render_page(request, access, "competitions/staff/submissions.html", context)


@login_required
def submission(request: SignedInRequest, submission_id: int) -> HttpResponse:
    access, found = open_submission(request.user, submission_id)
    context = result_of(access, found)
    entry = context["entry"]
    context |= {
        "submission": found,
        "reload": True,
        "selectable": not access.is_staff and selection.is_open(access, deadline_of(access), entry),
        "secondary": [
            (metric_text(name), value, entry.secondary_private.get(name))
            for name, value in entry.secondary_public.items()
        ],
    }
    tab = "review_list" if access.is_staff else "submissions"
    return render_page(request, access, "competitions/submission.html", context, tab=tab)


@login_required
@require_POST
def select(request: SignedInRequest, submission_id: int) -> HttpResponse:
    access, found = open_submission(request.user, submission_id)
    selection.select(access, found, typed(request, "selected") == "yes")
    return back(request, "submissions", access.competition.slug)


@login_required
@require_POST
def set_validity(request: SignedInRequest, submission_id: int) -> HttpResponse:
    access, found = open_submission(request.user, submission_id)
    review.set_valid(access, found, typed(request, "valid") == "yes", typed(request, "reason"))
    return redirect("submission", submission_id)


@login_required
@require_POST
def retry(request: SignedInRequest, submission_id: int) -> HttpResponse:
    retries.retry(*open_submission(request.user, submission_id))
    return redirect("submission", submission_id)
