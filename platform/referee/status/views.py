from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from ninja import Router

from accounts.requests import SignedInRequest
from referee.status.report import Report, report

router = Router(tags=["administration"])


@login_required
@require_safe
def status(request: SignedInRequest) -> HttpResponse:
    return render(request, "operations/status.html", {"report": report(request.user)})


@router.get("/status", response=Report)
def read_status(request: SignedInRequest) -> Report:
    """Queues, processes and services. For the site's administrators."""
    return report(request.user)
