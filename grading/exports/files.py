"""Sending a grade file, from a page or the API."""

import io
from collections.abc import Sequence
from typing import Literal, get_args

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from common.spreadsheets import csv_download
from competitions.access import CompetitionAccess
from courses.access import Access
from grading.exports import tables
from grading.exports.matching import SYSTEMS
from grading.selectors.course import gradebooks_of
from grading.selectors.gradebook import Gradebook, gradebook_of

Format = Literal["csv", "xlsx", "canvas", "moodle"]
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def books_for(access: Access) -> list[Gradebook]:
    """A competition's gradebook, or those of the whole course."""
    if isinstance(access, CompetitionAccess):
        return [book for book in [gradebook_of(access)] if book.scheme.components]
    return gradebooks_of(access)


def grade_file(access: Access, kind: str, matched_only: bool = False) -> HttpResponse:
    books = books_for(access)
    if kind not in get_args(Format):
        raise ValidationError({"format": _("Choose csv, xlsx, canvas or moodle.")})
    if not books:
        raise ValidationError(_("There is no grading scheme yet."))
    name = f"{access.scope or access.course.slug}-grades"
    if kind in SYSTEMS:
        return csv_download(f"{name}-{kind}.csv", _for_system(books, kind, matched_only))
    table = tables.competition(books[0]) if access.scope else tables.course(books)
    return csv_download(f"{name}.csv", table) if kind == "csv" else _workbook(f"{name}.xlsx", table)


def _for_system(books: Sequence[Gradebook], system: str, matched_only: bool) -> tables.Table:
    students = tables.by_student(books)
    unmatched = SYSTEMS[system]([seat for seat, _rows in students]).unmatched
    students.sort(key=lambda pair: pair[0].pk not in unmatched)
    layout = tables.canvas if system == "canvas" else tables.moodle
    return layout(books, students[len(unmatched) :] if matched_only else students)


def _workbook(name: str, table: tables.Table) -> HttpResponse:
    from openpyxl import Workbook  # slow to load, and most requests have no use for it
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = _("Grades"), "B2"
    for row, cells in enumerate(table, 1):
        for column, value in enumerate(cells, 1):
            if isinstance(value, str):
                # Else text that starts with "=" would be stored as a formula.
                sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", value)).data_type = "s"
            else:
                sheet.cell(row, column, value)
    for heading in sheet[1]:
        width = 28 if heading.column <= 2 else min(max(len(heading.value) + 2, 12), 36)
        sheet.column_dimensions[heading.column_letter].width = width
    content = io.BytesIO()
    book.save(content)
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content.getvalue(), XLSX, headers={"Content-Disposition": disposition})
