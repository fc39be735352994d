"""The gradebooks of a competition and of a course."""

from collections import Counter

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.requests import SignedInRequest
from accounts.selectors import search
from common.requests import page_of, searched
from competitions.access import open_competition
from competitions.views.frame import render_page
from courses.access import open_course
from grading.exports.tables import by_student, total
from grading.rules.timing import LatePenalty
from grading.selectors.course import gradebooks_of
from grading.selectors.distribution import component_means, distribution_of
from grading.selectors.gradebook import gradebook_of, students

SEARCHED = ("name", "email", "student_id", "lms_login", "section")
FLAGS = {
    "missing": _("No submission"),
    "late": _("Late"),
    "unmarked": _("To mark"),
    "corrected": _("Changed by hand"),
    "changed": _("Changed since the release"),
    "disqualified": _("Disqualified"),
    "waiting": _("Waiting for a score"),
}


@login_required
def grades(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    book = gradebook_of(access)
    text, only = searched(request), request.GET.get("only", "")
    rows = [(row, row.flags) for row in book.rows]
    counts = Counter(flag for _row, flags in rows for flag in flags)
    if text:
        found = set(search(students(access), text, SEARCHED).values_list("pk", flat=True))
        teams = set(
            search(access.competition.teams.all(), text, ["name"]).values_list("pk", flat=True)
        )
        rows = [one for one in rows if one[0].student.pk in found or one[0].entrant.team in teams]
    page = page_of(request, [one for one in rows if only not in FLAGS or only in one[1]])
    context = {
        "book": book,
        "page": page,
        "rows": [
            (row, book.teams.get(row.entrant.team, ""), [FLAGS[flag] for flag in flags])
            for row, flags in page
        ],
        "filters": [(flag, label, counts[flag]) for flag, label in FLAGS.items() if counts[flag]],
        "q": text,
        "only": only,
        "distribution": distribution_of(book),
        "means": component_means(book),
        "lateness_is_free": access.competition.late_hours
        and not any(isinstance(rule, LatePenalty) for rule in book.scheme.components),
    }
    return render_page(request, access, "grading/gradebook.html", context)


@login_required
def course_grades(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    text = searched(request)
    page = page_of(request, search(students(access), text, SEARCHED))
    books = gradebooks_of(access, list(page))
    context = {
        "access": access,
        "books": books,
        "page": page,
        "rows": [
            (seat, list(zip(books, rows, strict=True)), total(rows))
            for seat, rows in by_student(books)
        ],
        "out_of": sum(book.out_of for book in books),
        "q": text,
    }
    return render(request, "grading/course.html", context)
