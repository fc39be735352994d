from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from common.refusals import say
from common.schemas import Text
from courses.access import open_course, seats_of
from courses.models import AuditEvent, Enrolment
from courses.selectors import audit
from courses.services import courses, deleting

router = Router()


class CourseIn(Schema):
    slug: Text = ""
    name: Text
    time_zone: Text


class CoursePatch(Schema):
    name: Text | None = None
    time_zone: Text | None = None


class CourseOut(Schema):
    """A course, with the caller's role in it."""

    slug: str = Field(validation_alias="course.slug")
    name: str = Field(validation_alias="course.name")
    time_zone: str = Field(validation_alias="course.time_zone")
    role: str


class EventOut(Schema):
    id: int
    at: datetime
    actor: str | None
    competition: str
    action: str
    reason: str
    before: dict[str, Any]
    after: dict[str, Any]

    @staticmethod
    def resolve_actor(event: AuditEvent) -> str | None:
        return event.actor.email if event.actor else None

    @staticmethod
    def resolve_action(event: AuditEvent) -> str:
        return say(event.action)


@router.get("/courses", response=list[CourseOut])
@paginate(PageNumberPagination)
def list_courses(request: SignedInRequest) -> QuerySet[Enrolment]:
    return seats_of(request.user).select_related("course").order_by("-course")


@router.post("/courses", response={201: CourseOut})
def create_course(request: SignedInRequest, body: CourseIn) -> Status[Enrolment]:
    return Status(201, courses.create_course(request.user, **body.model_dump()).enrolment)


@router.get("/courses/{course}", response=CourseOut)
def get_course(request: SignedInRequest, course: str) -> Enrolment:
    return open_course(request.user, course).enrolment


@router.patch("/courses/{course}", response=CourseOut)
def update_course(request: SignedInRequest, course: str, body: CoursePatch) -> Enrolment:
    access = open_course(request.user, course)
    access.enrolment.course = courses.update_course(access, **body.model_dump())
    return access.enrolment


@router.delete("/courses/{course}", response={204: None})
def delete_course(request: SignedInRequest, course: str, confirm: Text = "") -> Status[None]:
    """Delete it for good, with its competitions and files. `confirm` repeats its slug."""
    deleting.delete_course(open_course(request.user, course), confirm)
    return Status(204, None)


@router.get("/courses/{course}/audit", response=list[EventOut])
@paginate(PageNumberPagination)
def list_events(
    request: SignedInRequest, course: str, competition: Text = ""
) -> QuerySet[AuditEvent]:
    return audit.events(open_course(request.user, course), competition)
