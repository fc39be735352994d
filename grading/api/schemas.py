from collections.abc import Iterable
from typing import Any

from ninja import Field, Schema

from courses.models import Enrolment
from grading.explaining import lines_of
from grading.rules.base import Effect
from grading.rules.totals import Step
from grading.selectors.gradebook import Gradebook, Row


class StudentOut(Schema):
    seat_id: int
    name: str
    email: str
    student_id: str
    section: str


class GradeOut(StudentOut):
    team_id: int | None
    team: str | None
    grade: float | None = Field(description="As things stand. Null while a score is missing.")
    released: float | None = Field(description="What the student has been shown.")
    flags: list[str]


class LineOut(Schema):
    effect: Effect
    label: str
    value: float | None
    why: str
    comment: str


def student_out(seat: Enrolment) -> dict[str, Any]:
    details = {name: getattr(seat, name) for name in ("name", "email", "student_id", "section")}
    return {"seat_id": seat.pk, **details}


def grade_out(book: Gradebook, row: Row) -> dict[str, Any]:
    return student_out(row.student) | {
        "team_id": row.entrant.team,
        "team": book.teams.get(row.entrant.team),
        "grade": row.grade.value if book.scheme.components else None,
        "released": row.released,
        "flags": row.flags if book.scheme.components else [],
    }


def lines_out(steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [line._asdict() for line in lines_of(steps)]
