"""The two links that lead into a course: an invitation and the join link."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.forms import NewAccountForm
from accounts.models import User
from accounts.services.passwords import refuse_twin
from accounts.sessions import sign_in
from accounts.views.signing_in import single_sign_on
from common.refusals import shown_on
from common.requests import posted
from courses.models import Enrolment
from courses.services import invitations, joining
from courses.services.claims import may_claim


@never_cache
def invitation(request: HttpRequest, key: str) -> HttpResponse:
    if isinstance(request.user, User) and (own := invitations.already_held(key, request.user)):
        return redirect(own.course)
    seat = invitations.open_invitation(key).seat
    context = {"course": seat.course, "seat": seat}
    if isinstance(request.user, User):
        if request.method == "POST":
            return redirect(invitations.accept(key, request.user).course)
        held = seat.course.enrolments.filter(user=request.user).first()
        return render(request, "courses/invitation.html", context | {"free": may_claim(seat, held)})
    form = NewAccountForm(**posted(request), initial={"name": seat.name, "email": seat.address})
    if form.is_valid():
        with shown_on(form):
            refuse_twin(request, form.cleaned_data["email"], form.cleaned_data["password"])
            user = invitations.accept_as_new(key, **form.cleaned_data)
            return sign_in(request, user, seat.course.get_absolute_url())
    entry = {"form": form, "sso": single_sign_on(request.path)}
    return render(request, "courses/invitation.html", context | entry)


@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    course = joining.course_of_link(key)
    if isinstance(request.user, User):
        if request.method == "POST":
            joining.ask_to_join(key, request.user)
            return redirect("join", key)
        seat = course.enrolments.filter(user=request.user).first()
        if seat and seat.status == Enrolment.Status.ACTIVE:
            messages.success(request, _("You are in this course."))
            return redirect(course)
        return render(request, "courses/join.html", {"course": course, "seat": seat})
    form = NewAccountForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            refuse_twin(request, form.cleaned_data["email"], form.cleaned_data["password"])
            return sign_in(request, joining.ask_as_new(key, **form.cleaned_data), request.path)
    context = {"course": course, "form": form, "sso": single_sign_on(request.path)}
    return render(request, "courses/join.html", context)
