from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect

from accounts.requests import SignedInRequest
from common.requests import page_of
from competitions.access import open_competition
from competitions.views.frame import render_page
from runs.selectors import environment
from runs.selectors.errands import attached_code, open_attached_code
from runs.services.reproductions import start_reproduction


@login_required
def reproductions(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    attachments = attached_code(access).defer("reproduction__log")
    context = {"page": page_of(request, attachments), "environment": environment.current()}
    return render_page(request, access, "runs/reproductions.html", context)


@login_required
def reproduction(request: SignedInRequest, slug: str, attachment_id: int) -> HttpResponse:
    access = open_competition(request.user, slug)
    attachment = open_attached_code(access, attachment_id)
    if request.method == "POST":
        start_reproduction(access, attachment)
        return redirect("reproduction", slug, attachment_id)
    context = {"attachment": attachment, "errand": getattr(attachment, "reproduction", None)}
    return render_page(request, access, "runs/reproduction.html", context, tab="reproductions")
