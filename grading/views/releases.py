from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import page_of, posted, typed
from competitions.access import open_competition
from competitions.views.frame import render_page
from grading.forms.releases import ReleaseForm
from grading.selectors.distribution import distribution_of
from grading.selectors.gradebook import gradebook_of
from grading.selectors.releases import changes, doubts, fingerprint, obstacles
from grading.services import releases


@login_required
def release(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_staff()
    form = ReleaseForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            releases.release(access, **form.cleaned_data)
            messages.success(request, _("The grades are released. Each student sees their own."))
            return redirect("grades", slug)
    book = gradebook_of(access)
    context = {
        "book": book,
        "form": form,
        "seen": fingerprint(book),
        "obstacles": obstacles(book),
        "doubts": doubts(book),
        "page": page_of(request, changes(book)),
        "distribution": None if book.release else distribution_of(book),
    }
    return render_page(request, access, "grading/release.html", context, tab="grades")


@login_required
@require_POST
def withdraw(request: SignedInRequest, slug: str) -> HttpResponse:
    releases.withdraw(open_competition(request.user, slug), typed(request, "reason"))
    messages.success(request, _("Students no longer see their grades."))
    return redirect("grades", slug)
