"""The submit page, and the result that appears on it."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from competitions.access import CompetitionAccess, open_competition, open_submission
from competitions.forms.playing import UploadForm
from competitions.models import Submission
from competitions.selectors.boards import board_for
from competitions.selectors.situation import situation_of
from competitions.selectors.submissions import entry, place_in_line
from competitions.services import uploads
from competitions.views.frame import open_page, render_page

FIRST_POLL_MS, LAST_POLL_MS = 100, 5000


@login_required
def submit(request: SignedInRequest, slug: str) -> HttpResponse:
    in_place = "HX-Request" in request.headers
    form = UploadForm(**posted(request))
    access = open_competition(request.user, slug) if form.is_bound else open_page(request, slug)
    if form.is_valid():
        with shown_on(form):
            sent = uploads.submit(access, form.upload())
            if not in_place:
                return redirect("submission", sent.pk)
            response = render(request, "competitions/parts/sent.html", {"id": sent.pk})
            response["X-Upload"] = "accepted"
            return response
    if in_place:
        response = render(request, "competitions/parts/not_sent.html", {"form": form})
        response["X-Upload"] = "refused"
        return response
    context = {
        "form": form,
        "solution": access.competition.solution,
        "limit": settings.MAX_PREDICTION_BYTES,
        "refusal": None if access.is_staff else uploads.why_not(access, situation_of(access)),
    }
    return render_page(request, access, "competitions/submit.html", context)


def result_of(access: CompetitionAccess, submission: Submission) -> dict[str, Any]:
    """For parts/result.html."""
    shown = entry(access, submission)
    context: dict[str, Any] = {"entry": shown, "place": place_in_line(submission)}
    waited_ms = (access.now - submission.received_at).total_seconds() * 1000
    context["poll_ms"] = int(min(max(waited_ms / 4, FIRST_POLL_MS), LAST_POLL_MS))
    if submission.team_id and shown.public_score is not None and not shown.practice:
        board = board_for(access, "public")
        context |= {"row": board.by_team.get(submission.team_id), "teams": len(board.ranked)}
    return context


@login_required
def result(request: SignedInRequest, submission_id: int) -> HttpResponse:
    """Polled while the submission waits. With `?reload`, the page that asked then reloads."""
    access, submission = open_submission(request.user, submission_id)
    reload = "reload" in request.GET
    if reload and not submission.pending:
        return HttpResponse(headers={"HX-Refresh": "true"})
    context = result_of(access, submission) | {"reload": reload, "brief": not reload}
    return render_page(request, access, "competitions/parts/polled.html", context)
