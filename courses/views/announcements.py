from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import page_of, posted
from courses.access import open_course
from courses.forms import AnnouncementForm
from courses.selectors.announcements import announcements_for, competition_titles
from courses.services import announcements as service


@login_required
def announcements(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    context = {"access": access, "page": page_of(request, announcements_for(access))}
    return render(request, "courses/announcements.html", context)


@login_required
def write(
    request: SignedInRequest, course: str, announcement_id: int | None = None
) -> HttpResponse:
    access = open_course(request.user, course)
    if announcement_id is None:
        initial = {"competition": request.GET.get("competition", "")}
    else:
        initial = model_to_dict(service.open_announcement(access, announcement_id))
    form = AnnouncementForm(competition_titles(access), **posted(request), initial=initial)
    if form.is_valid():
        with shown_on(form):
            service.save_announcement(access, announcement_id, **form.cleaned_data)
            return redirect("announcements", course)
    context = {"access": access, "tab": "announcements", "form": form, "id": announcement_id}
    return render(request, "courses/announcement_form.html", context)


@login_required
@require_POST
def delete(request: SignedInRequest, course: str, announcement_id: int) -> HttpResponse:
    service.delete_announcement(open_course(request.user, course), announcement_id)
    return redirect("announcements", course)
