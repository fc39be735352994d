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
    """A column for each component, as it stood when the grade was made."""
    labels: dict[int, str] = {}
    parts = []
    for row in book.rows:
        steps = [step for step in book.official_steps(row) if step.value is not None]
        values = {step.component: step.value for step in steps}
        by_hand = [
            s.value or 0 for s in steps if s.effect is Effect.ADJUSTMENT and s.component is None
        ]
        parts.append((values, fsum(by_hand) if by_hand else None))
        for step in steps:
            if step.component is not None and step.component not in labels:
                labels[step.component] = worded(step.label) + " (×)" * (
                    step.effect is Effect.FACTOR
                )
    order = sorted(labels)
    header = [*_headings(), _("Team"), _("Grade"), _("Out of")]
    table: Table = [[*header, *(labels[index] for index in order), _("Adjustments")]]
    for row, (values, adjusted) in zip(book.rows, parts, strict=True):
        figures = [row.official, book.out_of, *(values.get(index) for index in order), adjusted]
        team = book.teams.get(row.entrant.team, "")
        table.append([*_person(row.student), team, *map(number, figures)])
    return table
