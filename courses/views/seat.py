"""One person's seat."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from courses.access import open_course
from courses.forms import IdsField, SeatForm
from courses.models import Role
from courses.selectors.people import open_seat
from courses.services import invitations, members


@login_required
@never_cache
def seat(request: SignedInRequest, course: str, seat_id: int) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    person = open_seat(access, seat_id)
    form = SeatForm(**posted(request), initial=model_to_dict(person))
    if form.is_valid():
        with shown_on(form):
            reason = form.cleaned_data.pop("reason")
            members.update_seat(access, seat_id, form.cleaned_data, reason)
            messages.success(request, _("The seat is saved."))
            return redirect("people", course)
    context = {"access": access, "tab": "people", "seat": person, "form": form}
    unclaimed = invitations.invitable(access)
    if unclaimed.filter(pk=seat_id).exists():
        context |= {"invitation": invitations.link_to(person), "mail": settings.MAIL_ENABLED}
    elif person.user_id and person.role == Role.STUDENT:
        spares = unclaimed.filter(role=Role.STUDENT).order_by("name", "email")
        context["spares"] = [(str(spare.pk), members.label(spare)) for spare in spares]
    return render(request, "courses/seat.html", context)


@login_required
@require_POST
def reset_seat(request: SignedInRequest, course: str, seat_id: int) -> HttpResponse:
    members.reset_seat(open_course(request.user, course), seat_id)
    messages.success(request, _("The seat has a new invitation. Earlier ones no longer work."))
    return redirect("seat", course, seat_id)


@login_required
@require_POST
def merge_seats(request: SignedInRequest, course: str, seat_id: int) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    if not (chosen := IdsField(required=False).clean(request.POST.getlist("spare"))):
        raise ValidationError(_("Choose another student's seat that nobody has claimed."))
    members.merge_seats(access, seat_id, chosen[0])
    messages.success(request, _("The two seats are now one."))
    return redirect("seat", course, seat_id)
