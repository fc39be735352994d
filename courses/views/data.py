"""Exporting and erasing a person's data, and deleting a course."""

from typing import IO

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from accounts.services.administration import open_account
from common.refusals import shown_on
from common.requests import posted
from courses.access import open_course
from courses.forms import ConfirmForm
from courses.selectors.people import open_seat
from courses.services import deleting, erasing, exporting


def zip_download(file: IO[bytes]) -> FileResponse:
    headers = {"Cache-Control": "private, no-store"}
    return FileResponse(file, as_attachment=True, filename="referee-data.zip", headers=headers)


@login_required
def export_me(request: SignedInRequest) -> FileResponse:
    return zip_download(exporting.export_own(request.user))


@login_required
def export_account(request: SignedInRequest, user_id: int) -> FileResponse:
    return zip_download(exporting.export_account(request.user, user_id))


@login_required
def export_seat(request: SignedInRequest, course: str, seat_id: int) -> FileResponse:
    return zip_download(exporting.export_seat(open_course(request.user, course), seat_id))


@login_required
def erase_account(request: SignedInRequest, user_id: int) -> HttpResponse:
    person = open_account(request.user, user_id)
    form = ConfirmForm(person.email, **posted(request))
    if form.is_valid():
        with shown_on(form):
            erasing.erase_account(request.user, user_id, **form.cleaned_data)
            messages.success(request, _("The account is erased."))
            return redirect("administration")
    return render(request, "courses/erase_account.html", {"form": form, "person": person})


@login_required
def erase_seat(request: SignedInRequest, course: str, seat_id: int) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    seat = open_seat(access, seat_id)
    form = ConfirmForm(str(seat), **posted(request))
    if form.is_valid():
        with shown_on(form):
            erasing.erase_seat(access, seat_id, **form.cleaned_data)
            messages.success(request, _("Their data in this course is erased."))
            return redirect("people", course)
    context = {"access": access, "tab": "people", "form": form, "seat": seat}
    return render(request, "courses/erase_seat.html", context)


@login_required
def delete_course(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    form = ConfirmForm(course, **posted(request))
    if form.is_valid():
        with shown_on(form):
            deleting.delete_course(access, **form.cleaned_data)
            messages.success(request, _("The course is deleted."))
            return redirect("/")
    context = {"access": access, "tab": "course_settings", "form": form}
    return render(request, "courses/delete.html", context)
