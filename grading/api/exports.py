from typing import Any, Literal

from django.http import HttpResponse
from ninja import Field, Router, Schema

from accounts.requests import SignedInRequest
from competitions.access import open_competition
from courses.access import open_course
from grading.api.schemas import StudentOut, student_out
from grading.exports.files import Format, grade_file
from grading.exports.matching import SYSTEMS
from grading.selectors.gradebook import students

router = Router(tags=["grades"])


class UnmatchedOut(StudentOut):
    why: str


class MatchingOut(Schema):
    column: str = Field(description="The column of the file that identifies a student.")
    unmatched: list[UnmatchedOut]


@router.get("/competitions/{slug}/grades/export")
def export_grades(
    request: SignedInRequest, slug: str, format: Format = "csv", matched_only: bool = False
) -> HttpResponse:
    """In a Canvas or Moodle file, students whom that system could not match come first."""
    return grade_file(open_competition(request.user, slug), format, matched_only)


@router.get("/courses/{course}/grades/export")
def export_course_grades(
    request: SignedInRequest, course: str, format: Format = "csv", matched_only: bool = False
) -> HttpResponse:
    return grade_file(open_course(request.user, course), format, matched_only)


@router.get("/courses/{course}/grades/unmatched", response=MatchingOut)
def list_unmatched(
    request: SignedInRequest, course: str, system: Literal["canvas", "moodle"]
) -> dict[str, Any]:
    seats = list(students(open_course(request.user, course)))
    column, unmatched = SYSTEMS[system](seats)
    listed = [student_out(one) | {"why": unmatched[one.pk]} for one in seats if one.pk in unmatched]
    return {"column": column, "unmatched": listed}
