from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Min
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from catalogue import panels
from catalogue.forms import CompetitionCloneForm, CourseCloneForm, ExampleForm
from catalogue.services import cloning
from catalogue.services.examples import add_example
from common.refusals import shown_on
from common.requests import posted
from competitions.access import open_competition
from competitions.views.frame import render_page
from courses.access import open_course
from courses.services.courses import require_course_creator


@login_required
def examples(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    form = ExampleForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            graded = "graded" in request.POST
            name = request.POST.get("graded" if graded else "practice", "")
            draft = add_example(access, name, graded=graded, **form.cleaned_data)
            messages.success(
                request, _("The example is ready as a draft. Publish it when you like.")
            )
            return redirect(draft.competition)
    context = {"access": access, "panel": panels.examples(request, access, form)}
    return render(request, "catalogue/examples.html", context)


@login_required
def clone_competition(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_instructor()
    deadline = timezone.localtime(access.competition.closes_at)
    initial = {"closes_at": deadline + cloning.next_term(deadline)}
    form = CompetitionCloneForm(access, **posted(request), initial=initial)
    if form.is_valid():
        with shown_on(form), timezone.override(access.course.zone):
            values = dict(form.cleaned_data)
            closes_at = timezone.make_naive(values.pop("closes_at"))
            into = open_course(request.user, values.pop("course"))
            draft = cloning.clone_competition(access, into, closes_at, **values)
            messages.success(request, _("The clone is ready as a draft."))
            return redirect(draft.competition)
    template = "catalogue/clone_competition.html"
    return render_page(request, access, template, {"form": form}, tab="competition_settings")


@login_required
def clone_course(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    access.require_instructor()
    require_course_creator(request.user)
    first = access.course.competitions.aggregate(at=Min("closes_at"))["at"] or timezone.now()
    initial = {"name": access.course.name, "days": cloning.next_term(first).days}
    form = CourseCloneForm(**posted(request), initial=initial)
    if form.is_valid():
        with shown_on(form):
            new, _drafts = cloning.clone_course(access, **form.cleaned_data)
            messages.success(
                request, _("The new course is ready, with its competitions as drafts.")
            )
            return redirect(new.course)
    return render(request, "catalogue/clone_course.html", {"access": access, "form": form})
