"""The rows of each kind of grade file. All the gradebooks list the same students in one order."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from math import fsum

from django.utils.translation import gettext as _

from courses.models import Enrolment
from grading.explaining import worded
from grading.exports.matching import MOODLE_KEYS
from grading.rules.base import Effect
from grading.rules.numbers import plain
from grading.rules.schemes import read_scheme
from grading.selectors.gradebook import Gradebook, Row

Cell = str | Decimal | None
Table = list[list[Cell]]


def number(value: float | None) -> Decimal | None:
    return None if value is None else Decimal(plain(value))


def total(rows: Sequence[Row]) -> float | None:
    """One student's, over the competitions."""
    grades = [row.official for row in rows]
    return None if None in grades else fsum(filter(None, grades))


def by_student(books: Sequence[Gradebook]) -> list[tuple[Enrolment, Sequence[Row]]]:
    return [(rows[0].student, rows) for rows in zip(*(book.rows for book in books), strict=True)]


def _titles(books: Sequence[Gradebook]) -> list[Cell]:
    """Both systems find a column by its heading, so no two may be the same."""
    competitions = [book.access.competition for book in books]
    counts = Counter(one.title for one in competitions)
    return [one.title if counts[one.title] == 1 else f"{one} [{one.slug}]" for one in competitions]


def _grades(rows: Sequence[Row]) -> list[Cell]:
    return [number(row.official) for row in rows]


def canvas(
    books: Sequence[Gradebook], students: Sequence[tuple[Enrolment, Sequence[Row]]]
) -> Table:
    table: Table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *_titles(books)],
        ["    Points Possible", "", "", "", "", *(number(book.out_of) for book in books)],
    ]
    for seat, rows in students:
        ids = [seat.lms_id, seat.student_id, seat.lms_login]
        table.append([seat.lms_name or str(seat), *ids, seat.section, *_grades(rows)])
    return table


def moodle(
    books: Sequence[Gradebook], students: Sequence[tuple[Enrolment, Sequence[Row]]]
) -> Table:
    table: Table = [["Full name", *MOODLE_KEYS, *_titles(books)]]
    for seat, rows in students:
        table.append([seat.name, *(key(seat) for key in MOODLE_KEYS.values()), *_grades(rows)])
    return table


def _headings() -> list[Cell]:
    return [_("Name"), _("Email"), _("Student id"), _("Section")]


def _person(seat: Enrolment) -> list[Cell]:
    return [seat.name, seat.address, seat.student_id, seat.section]


def course(books: Sequence[Gradebook]) -> Table:
    return [
        [*_headings(), *_titles(books), _("Total")],
        *(
            [*_person(seat), *_grades(rows), number(total(rows))]
            for seat, rows in by_student(books)
        ),
    ]


def competition(book: Gradebook) -> Table:
    """A column for each component, as it stood when the grades were made."""
    scheme, parts = book.scheme, {row.student.pk: row.parts for row in book.rows}
    if book.release:
        scheme = read_scheme(book.release.scheme)
        parts = dict(book.release.grades.values_list("enrolment", "parts"))
    labels = [
        worded(rule.heading) + " (×)" * (rule.effect is Effect.FACTOR) for rule in scheme.components
    ]
    table: Table = [[*_headings(), _("Team"), _("Grade"), _("Out of"), *labels, _("Adjustments")]]
    unknown = [None] * (len(labels) + 1)
    for row in book.rows:
        figures = [row.official, book.out_of, *parts.get(row.student.pk, unknown)]
        team = book.teams.get(row.entrant.team, "")
        table.append([*_person(row.student), team, *map(number, figures)])
    return table
