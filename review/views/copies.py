from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.requests import page_of, typed
from competitions.access import open_competition
from competitions.services.review import set_disqualified
from competitions.views.frame import render_page
from review.selectors.copies import cases, evidence, latest_check
from review.services.copies import decide, ensure_checked


@login_required
def similarity(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    status = ensure_checked(access, retry=request.method == "POST")
    if request.method == "POST":
        return redirect("similarity", slug)
    check, page = latest_check(access), page_of(request, cases(access))
    context = {
        "status": status,
        "check": check,
        "page": page,
        "rows": [(case, evidence(case, check.kind)) for case in page] if check else [],
    }
    return render_page(request, access, "review/similarity.html", context, tab="desk")


@login_required
@require_POST
def decide_pair(request: SignedInRequest, slug: str, first_id: int, second_id: int) -> HttpResponse:
    access = open_competition(request.user, slug)
    note = typed(request, "note")
    action, _, team = request.POST.get("action", "").partition(":")
    if action in ("disqualify", "reinstate") and team.isdecimal():
        set_disqualified(access, int(team[:18]), action == "disqualify", note)
    else:
        decide(access, first_id, second_id, action, note)
    query = {"page": request.POST.get("page", "1")}
    anchor = None if action == "dismissed" else f"pair-{first_id}-{second_id}"
    return redirect(reverse("similarity", args=[slug], query=query, fragment=anchor))
