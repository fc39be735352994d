from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from competitions.access import open_competition
from competitions.views.frame import render_page
from runs.forms import MetricForm
from runs.selectors import environment
from runs.selectors.errands import draft_of
from runs.services.metrics import save_metric
from runs.views import downloads
from scoring.sandbox.starters import example_metric


@login_required
def custom_metric(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    draft = draft_of(access)
    form = MetricForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            save_metric(access, **form.cleaned_data)
            return redirect("custom_metric", slug)
    solution = access.competition.solution
    context = {
        "form": form,
        "draft": draft,
        "scorer_name": solution.scorer_name,
        "example": example_metric(solution.target_columns[0]),
        "environment": environment.current(),
    }
    return render_page(request, access, "runs/custom_metric.html", context)


@login_required
def metric_file(request: SignedInRequest, slug: str) -> HttpResponseBase:
    return downloads.metric(request, open_competition(request.user, slug))
