"""Grade files, with what to know before importing them."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render

from accounts.requests import SignedInRequest
from competitions.access import open_competition
from competitions.views.frame import render_page
from courses.access import Access, open_course
from courses.models import Enrolment
from grading.exports.files import books_for, grade_file
from grading.exports.matching import SYSTEMS
from grading.selectors.course import gradebooks_of
from grading.selectors.gradebook import Gradebook, students


def _context(access: Access, books: list[Gradebook], seats: list[Enrolment]) -> dict[str, Any]:
    context: dict[str, Any] = {"access": access, "books": books, "count": len(seats)}
    for system, match in SYSTEMS.items():
        column, unmatched = match(seats)
        listed = [(seat, unmatched[seat.pk]) for seat in seats if seat.pk in unmatched]
        context[system] = {"name": system, "column": column, "unmatched": listed}
    return context


def _file(request: SignedInRequest, access: Access) -> HttpResponse:
    return grade_file(access, request.GET["format"], "matched_only" in request.GET)


@login_required
def export(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    if "format" in request.GET:
        return _file(request, access)
    books = books_for(access)
    context = _context(access, books, [row.student for book in books for row in book.rows])
    return render_page(request, access, "grading/export.html", context, tab="grades")


@login_required
def course_export(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    if "format" in request.GET:
        return _file(request, access)
    # With no rows: the page fetches each competition's warnings from its own export page.
    context = _context(access, gradebooks_of(access, []), list(students(access)))
    return render(request, "grading/course_export.html", context | {"tab": "course_grades"})
