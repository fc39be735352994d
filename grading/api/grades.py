from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from accounts.requests import SignedInRequest
from common.schemas import Id, Text
from competitions.access import open_competition
from courses.access import open_course
from grading.api.schemas import GradeOut, LineOut, StudentOut, grade_out, lines_out, student_out
from grading.explaining import worded
from grading.exports.tables import by_student, total
from grading.selectors.course import gradebooks_of
from grading.selectors.gradebook import Gradebook, gradebook_of, students
from grading.selectors.own import own_grade
from grading.selectors.releases import changes, doubts, fingerprint, obstacles
from grading.services import releases

router = Router(tags=["grades"])


class GradesOut(Schema):
    out_of: float
    released_at: datetime | None
    grades: list[GradeOut]


class ExplainedOut(GradeOut):
    lines: list[LineOut]
    released_lines: list[LineOut]


class ReleasedOut(Schema):
    grade: float
    out_of: float
    at: datetime
    lines: list[LineOut]


class ProvisionalOut(Schema):
    points: float | None
    lines: list[LineOut]
    scheme: list[str] = Field(description="A sentence for each component.")


class OwnOut(Schema):
    released: ReleasedOut | None
    provisional: ProvisionalOut | None = Field(description="From the public board alone.")


class ReleaseIn(Schema):
    reason: Text = ""
    despite_doubts: bool = False
    seen: Text = Field(
        default="", description="A fingerprint: refuse if the grades have changed since."
    )


class ReleaseOut(Schema):
    released_at: datetime | None
    obstacles: list[str]
    doubts: list[str]
    fingerprint: str
    changes: list[GradeOut] = Field(description="Whose grade or explanation would change.")


class ColumnOut(Schema):
    slug: str
    title: str
    out_of: float
    released_at: datetime | None


class CourseRowOut(StudentOut):
    grades: dict[str, float | None] = Field(description="By slug: released, or else current.")
    total: float | None


class CourseGradesOut(Schema):
    competitions: list[ColumnOut]
    grades: list[CourseRowOut]


def _released_at(book: Gradebook) -> datetime | None:
    return book.release.at if book.release else None


def grades_out(book: Gradebook) -> dict[str, Any]:
    grades = [grade_out(book, row) for row in book.rows]
    out_of = book.scheme.points_possible
    return {"out_of": out_of, "released_at": _released_at(book), "grades": grades}


@router.get("/competitions/{slug}/grades", response=GradesOut)
def list_grades(request: SignedInRequest, slug: str) -> dict[str, Any]:
    """Every enrolled student."""
    return grades_out(gradebook_of(open_competition(request.user, slug)))


@router.get("/competitions/{slug}/grades/{int:seat_id}", response=ExplainedOut)
def get_grade(request: SignedInRequest, slug: str, seat_id: Id) -> dict[str, Any]:
    access = open_competition(request.user, slug)
    book = gradebook_of(access, [get_object_or_404(students(access), pk=seat_id)])
    (row,) = book.rows
    released = book.released_steps(row)
    lines = {"lines": lines_out(row.grade.steps), "released_lines": lines_out(released)}
    return grade_out(book, row) | lines


@router.get("/competitions/{slug}/grade", response=OwnOut)
def get_own_grade(request: SignedInRequest, slug: str) -> dict[str, Any]:
    """For a student."""
    scheme, released, provisional = own_grade(open_competition(request.user, slug))
    reply: dict[str, Any] = {"released": None, "provisional": None}
    if released:
        reply["released"] = {
            "grade": released.value,
            "out_of": released.out_of,
            "at": released.at,
            "lines": lines_out(released.steps),
        }
    if scheme and provisional:
        reply["provisional"] = {
            "points": provisional.value,
            "lines": lines_out(provisional.steps),
            "scheme": [worded(rule.describe()) for rule in scheme.components],
        }
    return reply


@router.get("/competitions/{slug}/release", response=ReleaseOut)
def get_release(request: SignedInRequest, slug: str) -> dict[str, Any]:
    """What releasing now would change, and what stands in its way."""
    book = gradebook_of(open_competition(request.user, slug))
    return {
        "released_at": _released_at(book),
        "obstacles": obstacles(book),
        "doubts": doubts(book),
        "fingerprint": fingerprint(book),
        "changes": [grade_out(book, row) for row in changes(book)],
    }


@router.post("/competitions/{slug}/release", response=GradesOut)
def release_grades(
    request: SignedInRequest, slug: str, body: ReleaseIn | None = None
) -> dict[str, Any]:
    access = open_competition(request.user, slug)
    releases.release(access, **(body or ReleaseIn()).model_dump())
    return grades_out(gradebook_of(access))


@router.delete("/competitions/{slug}/release", response={204: None})
def withdraw_grades(request: SignedInRequest, slug: str, reason: Text = "") -> Status[None]:
    releases.withdraw(open_competition(request.user, slug), reason)
    return Status(204, None)


@router.get("/courses/{course}/grades", response=CourseGradesOut)
def list_course_grades(request: SignedInRequest, course: str) -> dict[str, Any]:
    access = open_course(request.user, course)
    seats = list(students(access))
    books = gradebooks_of(access, seats)
    slugs = [book.access.scope for book in books]
    columns = [
        {
            "slug": book.access.scope,
            "title": book.access.competition.title,
            "out_of": book.out_of,
            "released_at": _released_at(book),
        }
        for book in books
    ]
    grades = [
        student_out(seat)
        | {"grades": dict(zip(slugs, (row.official for row in rows), strict=True))}
        | {"total": total(rows)}
        for seat, rows in by_student(books) or [(seat, []) for seat in seats]
    ]
    return {"competitions": columns, "grades": grades}
