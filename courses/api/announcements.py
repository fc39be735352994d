from datetime import datetime

from django.db.models import QuerySet
from ninja import Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from common.schemas import Id, Text
from courses.access import open_course
from courses.models import Announcement
from courses.selectors.announcements import announcements_for
from courses.services import announcements

router = Router()


class AnnouncementIn(Schema):
    title: Text
    body: Text = ""
    competition: Text = ""


class AnnouncementOut(Schema):
    id: int
    title: str
    body: str
    competition: str
    created_at: datetime


@router.get("/courses/{course}/announcements", response=list[AnnouncementOut])
@paginate(PageNumberPagination)
def list_announcements(
    request: SignedInRequest, course: str, competition: Text = ""
) -> QuerySet[Announcement]:
    return announcements_for(open_course(request.user, course), competition)


@router.post("/courses/{course}/announcements", response={201: AnnouncementOut})
def post_announcement(
    request: SignedInRequest, course: str, body: AnnouncementIn
) -> Status[Announcement]:
    """`competition` is a slug, or blank for the whole course."""
    access = open_course(request.user, course)
    return Status(201, announcements.save_announcement(access, None, **body.model_dump()))


@router.put("/courses/{course}/announcements/{announcement_id}", response=AnnouncementOut)
def edit_announcement(
    request: SignedInRequest, course: str, announcement_id: Id, body: AnnouncementIn
) -> Announcement:
    access = open_course(request.user, course)
    return announcements.save_announcement(access, announcement_id, **body.model_dump())


@router.delete("/courses/{course}/announcements/{announcement_id}", response={204: None})
def delete_announcement(request: SignedInRequest, course: str, announcement_id: Id) -> Status[None]:
    announcements.delete_announcement(open_course(request.user, course), announcement_id)
    return Status(204, None)
