"""Importing a roster. The preview carries its rows, signed, so nothing is stored in between."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from courses.access import Access, open_course
from courses.forms import ApplyRosterForm, RosterForm
from courses.rules.roster_rows import Roster, Row
from courses.services import roster as service


def _salt(access: Access) -> str:
    return f"roster {access.course.pk}"


def _preview(
    request: SignedInRequest, access: Access, roster: Roster, form: ApplyRosterForm
) -> HttpResponse:
    plan = service.preview(access, roster.rows)
    context = {"access": access, "tab": "people", "plan": plan, "form": form}
    return render(request, "courses/roster_preview.html", context | {"notices": roster.notices})


@login_required
def roster(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    form = RosterForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            read = service.read_roster(access, **form.cleaned_data)
            rows = [(row.line, row.values) for row in read.rows]
            packed = signing.dumps(rows, salt=_salt(access), compress=True)
            return _preview(request, access, read, ApplyRosterForm(initial={"rows": packed}))
    return render(request, "courses/roster.html", {"access": access, "tab": "people", "form": form})


@login_required
@require_POST
def apply_roster(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    form = ApplyRosterForm(request.POST)
    try:
        packed = form.cleaned_data.pop("rows") if form.is_valid() else ""
        rows = [Row(*row) for row in signing.loads(packed, salt=_salt(access))]
    except signing.BadSignature:
        raise ValidationError(_("The preview was lost. Choose the roster again.")) from None
    with shown_on(form):
        plan = service.import_roster(access, rows, **form.cleaned_data)
        text = _("The roster is in. New: %(new)s. Changed: %(changed)s. Dropped: %(dropped)s.")
        dropped = len(plan.missing) if form.cleaned_data["drop_missing"] else 0
        counts = {"new": len(plan.new), "changed": len(plan.changed), "dropped": dropped}
        messages.success(request, text % counts)
        return redirect("people", course)
    return _preview(request, access, Roster(rows), form)
