from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import page_of, posted
from courses.access import open_course
from courses.forms import CourseForm, NewCourseForm
from courses.selectors import audit as record
from courses.selectors.announcements import competition_titles
from courses.services import courses


@login_required
def course_new(request: SignedInRequest) -> HttpResponse:
    courses.require_course_creator(request.user)
    form = NewCourseForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(courses.create_course(request.user, **form.cleaned_data).course)
    return render(request, "courses/new.html", {"form": form})


@login_required
def course_settings(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    form = CourseForm(**posted(request), initial=model_to_dict(access.course))
    if form.is_valid():
        with shown_on(form):
            courses.update_course(access, **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("course_settings", course)
    return render(request, "courses/settings.html", {"access": access, "form": form})


@login_required
def audit(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    chosen = request.GET.get("competition", "").replace("\0", "")
    page = page_of(request, record.events(access, chosen))
    context = {
        "access": access,
        "page": page,
        "events": [(event, *record.changes(event, record.CHANGES_SHOWN)) for event in page],
        "competitions": competition_titles(access),
        "chosen": chosen,
    }
    return render(request, "courses/audit.html", context)


@login_required
def audit_event(request: SignedInRequest, course: str, event_id: int) -> HttpResponse:
    access = open_course(request.user, course)
    event = get_object_or_404(record.events(access), pk=event_id)
    page = page_of(request, record.changes(event)[0])
    context = {"access": access, "tab": "audit", "event": event, "page": page}
    return render(request, "courses/audit_event.html", context)
