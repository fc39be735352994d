from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from competitions.access import open_competition
from competitions.models import Kind
from competitions.selectors.starters import starter_task
from competitions.views.frame import open_page, render_page
from runs.forms import LimitsForm
from runs.selectors import environment
from runs.selectors.data import extra_files
from runs.selectors.limits import allowance_of, limits_of
from runs.services.limits import set_limits
from runs.views import downloads
from scoring.sandbox import starters


@login_required
def code(request: SignedInRequest, slug: str) -> HttpResponse:
    """In a file competition this is the staff's page of what Reproduce may use."""
    access = open_page(request, slug)
    competition = access.competition
    if competition.kind != Kind.CODE and not access.is_staff:
        raise Http404
    form = LimitsForm(**posted(request), instance=allowance_of(competition))
    if form.is_bound:
        access.require_instructor()
    if form.is_valid():
        with shown_on(form):
            set_limits(access, form.cleaned_data)
            messages.success(request, _("The limits were saved."))
            return redirect("code", slug)
    context = {"environment": environment.current(), "limits": limits_of(competition), "form": form}
    if access.sees_task and competition.kind == Kind.CODE:
        context["starter"] = starters.starter("starter.py", starter_task(competition), _).decode()
        context["extras"] = list(extra_files(competition).values_list("name", flat=True))
    return render_page(request, access, "runs/code.html", context)


@login_required
def starter(request: SignedInRequest, slug: str, suffix: str) -> HttpResponse:
    return downloads.starter(open_competition(request.user, slug), f"starter.{suffix}")
