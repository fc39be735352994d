"""The instructor's page for the metric, corrections of the solution, and baselines."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from competitions.access import open_competition
from competitions.forms.data import BaselineForm, CorrectionForm
from competitions.forms.metric import MetricForm, metric_initial
from competitions.models import CUSTOM, Submission
from competitions.selectors import submissions
from competitions.selectors.check import rescore_state
from competitions.services import baselines
from competitions.services.competitions import retry_rescore, update_competition
from competitions.services.preparing import DataChange, latest_solution
from competitions.views.frame import render_page
from competitions.views.managing import overrides_check


@login_required
def scoring(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_instructor()
    solution = latest_solution(access.competition)
    assert solution is not None
    sent, custom = posted(request, "correct"), solution.metric == CUSTOM
    metric = MetricForm(**sent, initial=metric_initial(solution), offer_custom=custom)
    correction, baseline = CorrectionForm(**sent), BaselineForm(**posted(request, "baseline"))
    if all([metric.is_valid(), correction.is_valid()]):
        with shown_on(correction):
            file, reason = correction.cleaned_data["solution"], correction.cleaned_data["reason"]
            change = DataChange(solution=file, metric=metric.choice(solution))
            despite = overrides_check(request, slug)
            update_competition(access, data=change, despite_check=despite, reason=reason)
            messages.success(request, _("The scoring was saved."))
            return redirect("scoring", slug)
    if baseline.is_valid():
        with shown_on(baseline):
            baselines.set_baseline(access, **baseline.cleaned_data)
            return redirect("scoring", slug)
    found = list(submissions.listed(access).filter(role=Submission.Role.BASELINE).reverse())
    entries = submissions.entries(access, found)
    context = {
        "metric_form": metric,
        "correction": correction,
        "baseline": baseline,
        "baselines": zip(entries, found, strict=True),
        "waiting": next((one for one in entries if one.pending), None),
        "rescore": rescore_state(access),
    }
    return render_page(request, access, "competitions/staff/scoring.html", context)


@login_required
def progress(request: SignedInRequest, slug: str) -> HttpResponse:
    """Polled during a rescore. A POST tries a failed one again."""
    access = open_competition(request.user, slug)
    if request.method == "POST":
        retry_rescore(access)
        return redirect("scoring", slug)
    context = {"rescore": rescore_state(access), "competition": access.competition, "polled": True}
    return render(request, "competitions/parts/rescore.html", context)


@login_required
@require_POST
def remove(request: SignedInRequest, slug: str, baseline_id: int) -> HttpResponse:
    baselines.remove_baseline(open_competition(request.user, slug), baseline_id)
    return redirect("scoring", slug)
