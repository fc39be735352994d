"""The list of a course's people, and what staff do to many of them at once."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import Max
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from accounts.sessions import local_address
from common.refusals import shown_on
from common.requests import page_of, posted
from common.spreadsheets import csv_download
from courses.access import Access, open_course
from courses.forms import AddPeopleForm, SelectionForm
from courses.rules.roster_rows import read_addresses
from courses.selectors import people as selectors
from courses.services import invitations, joining, members


@login_required
def people(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_staff()
    if request.method == "POST":
        access.require_instructor()
    form = AddPeopleForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            _add(request, access, **form.cleaned_data)
            return redirect("people", course)
    group = show if (show := request.GET.get("show", "")) in selectors.GROUPS else "active"
    seats = selectors.people(access, group, request.GET.get("q", ""))
    context = {
        "access": access,
        "form": form,
        "group": group,
        "page": page_of(request, seats),
        "counts": selectors.head_counts(access),
        "join_link": joining.join_link(access),
        "mail": settings.MAIL_ENABLED,
        "selectable": access.is_instructor or group == "requested",
    }
    if group == "requested":
        context["contested"] = joining.contested_addresses(access.course)
        context["newest"] = seats.aggregate(newest=Max("pk"))["newest"]
    return render(request, "courses/people.html", context)


def _add(request: SignedInRequest, access: Access, emails: str, role: str) -> None:
    rows = read_addresses(emails).rows
    seats = members.add_members(access, [(row.values.get("email", ""), role) for row in rows])
    waiting = sum(seat.user_id is None for seat in seats)
    text = _("Enrolled: %(count)s. Of those, still needing their invitation: %(waiting)s.")
    messages.success(request, text % {"count": len(seats), "waiting": waiting})


@login_required
@require_POST
def change_people(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_staff()
    form = SelectionForm(request.POST)
    given = form.cleaned_data if form.is_valid() else {}
    action, ids = given.get("action", ""), given.get("seats", [])
    if action == "approve_all":
        listed = joining.requests_in(access.course).filter(pk__lte=given["up_to"] or 0)
        action, ids = "approve", list(listed.values_list("pk", flat=True))
    if not ids and action != "mail_all":
        raise ValidationError(_("Tick the people first."))
    messages.success(request, _act(request, access, action, ids, given["reason"]))
    back = request.headers.get("Referer") or reverse("people", args=[course])
    return HttpResponseRedirect(local_address(request, back))


def _act(request: SignedInRequest, access: Access, action: str, ids: list[int], reason: str) -> str:
    match action:
        case "approve":
            count, left = joining.approve(access, ids)
            if left:
                text = _("Left waiting, because their address is already in use here: %(count)s.")
                messages.warning(request, text % {"count": len(left)})
            return _("Approved: %(count)s.") % {"count": count}
        case "decline":
            return _("Declined: %(count)s.") % {"count": joining.decline(access, ids)}
        case "drop":
            count = members.set_enrolled(access, ids, False, reason)
            return _("Dropped: %(count)s. Their work is kept.") % {"count": count}
        case "restore":
            count = members.set_enrolled(access, ids, True, reason)
            return _("Enrolled again: %(count)s.") % {"count": count}
        case "mail" | "mail_all":
            count = invitations.mail_invitations(access, ids or None)
            return _("Invitations on their way: %(count)s.") % {"count": count}
    raise ValidationError(_("Choose what to do with them."))


@login_required
@require_POST
def change_join_link(request: SignedInRequest, course: str) -> HttpResponse:
    joining.set_join_link(open_course(request.user, course), "revoke" not in request.POST)
    return redirect("people", course)


@login_required
@never_cache
def download_invitations(request: SignedInRequest, course: str) -> HttpResponse:
    seats = invitations.invitable(open_course(request.user, course))
    header = [_("Name"), _("Email"), _("Student id"), _("Section"), _("Role"), _("Invitation")]
    rows = [
        [s.name, s.address, s.student_id, s.section, s.get_role_display(), invitations.link_to(s)]
        for s in seats
    ]
    return csv_download(f"{course}-invitations.csv", [header, *rows])
