from itertools import groupby
from operator import attrgetter

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from competitions.access import open_submission, submissions_for
from competitions.models import Status
from competitions.views.frame import open_page, render_page
from runs import charts
from runs.forms import LabForm
from runs.selectors import environment
from runs.selectors.labs import class_view, has_lab, labs_left, latest_lab, method_for
from runs.services.labs import start_lab

RECENT = 10


@login_required
def lab(request: SignedInRequest, submission_id: int) -> HttpResponse:
    access, submission = open_submission(request.user, submission_id)
    if not submission.is_code:
        raise Http404
    form = LabForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            start_lab(access, submission, form.cleaned_data["fits"])
            return redirect("lab", submission_id)
    latest = latest_lab(submission)
    context = {
        "number": submission.pk,
        "file_name": submission.file_name,
        "lab": latest,
        "terms": latest and charts.terms(latest),
        "chart": latest
        and charts.fits_chart(latest, access.competition.solution.target_columns[0]),
        "form": form,
        "left": labs_left(access),
        "method": method_for(access),
        "environment": environment.current(),
    }
    return render_page(request, access, "runs/lab.html", context, tab="class_lab")


@login_required
def class_lab(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    if not has_lab(access.competition):
        raise Http404
    by_method = groupby(class_view(access), attrgetter("method"))
    scored = submissions_for(access).filter(is_code=True, status=Status.SCORED)
    context = {
        "charts": [charts.class_chart(method, list(placed)) for method, placed in by_method],
        "rules": scored.order_by("-id").values("id", "file_name", "message")[:RECENT],
        "method": method_for(access),
    }
    return render_page(request, access, "runs/class_lab.html", context)
