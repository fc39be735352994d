"""One student's grade: as staff see it, and as the student does."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted, typed
from competitions.access import open_competition
from competitions.views.frame import open_page, render_page
from courses.access import Access
from grading.explaining import lines_of
from grading.forms.corrections import CorrectionForm
from grading.forms.marks import MarksForm
from grading.selectors.gradebook import gradebook_of, students
from grading.selectors.own import own_grade, released_to
from grading.services import corrections


@login_required
def student_grade(request: SignedInRequest, slug: str, seat_id: int) -> HttpResponse:
    access = open_competition(request.user, slug)
    seat = get_object_or_404(students(access), pk=seat_id)
    book = gradebook_of(access, [seat])
    if not book.scheme.components:
        return redirect("grades", slug)
    (row,) = book.rows
    team = access.competition.teams.filter(pk=row.entrant.team or 0).first()
    marks = MarksForm(access, team, **posted(request, "marks")) if team else None
    if marks and marks.save():
        messages.success(request, _("The marks are saved."))
        return redirect(request.path)
    form = CorrectionForm(access.is_instructor, **posted(request, "correct"))
    if form.is_valid():
        with shown_on(form):
            corrections.correct(access, seat.pk, **form.cleaned_data)
            messages.success(request, _("The change is on record."))
            return redirect(request.path)
    context = {
        "book": book,
        "row": row,
        "team": team,
        "lines": lines_of(row.grade.steps),
        "released_lines": lines_of(book.released_steps(row)) if book.is_stale(row) else [],
        "corrections": access.competition.corrections.filter(enrolment=seat),
        "form": form,
        "marks": marks,
    }
    return render_page(request, access, "grading/student.html", context, tab="grades")


@login_required
@require_POST
def take_back(request: SignedInRequest, slug: str, correction_id: int) -> HttpResponse:
    access = open_competition(request.user, slug)
    seat_id = corrections.take_back(access, correction_id, typed(request, "reason"))
    messages.success(request, _("The change is taken back."))
    return redirect("student_grade", slug, seat_id)


@login_required
def my_grade(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    if access.is_staff:
        return redirect("grades", slug)
    own = own_grade(access)
    context = {
        "own": own,
        "released_lines": lines_of(own.released.steps) if own.released else [],
        "provisional_lines": lines_of(own.provisional.steps) if own.provisional else [],
    }
    return render_page(request, access, "grading/own.html", context)


def course_panel(request: HttpRequest, access: Access) -> str:
    grades = [] if access.is_staff else released_to(access.enrolment, timezone.now())
    return render_to_string("grading/parts/course_panel.html", {"grades": grades}) if grades else ""
