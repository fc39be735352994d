from django.http import FileResponse
from ninja import Router, Schema, Status

from accounts.requests import SignedInRequest
from common.schemas import Id, Text
from courses.access import open_course
from courses.services import erasing, exporting
from courses.views.data import zip_download

router = Router()


class ConfirmIn(Schema):
    confirm: Text


@router.get("/me/export")
def export_me(request: SignedInRequest) -> FileResponse:
    """A zip file of the caller's details, teams and submissions."""
    return zip_download(exporting.export_own(request.user))


@router.get("/users/{user_id}/export")
def export_user(request: SignedInRequest, user_id: Id) -> FileResponse:
    return zip_download(exporting.export_account(request.user, user_id))


@router.get("/courses/{course}/members/{int:seat_id}/export")
def export_member(request: SignedInRequest, course: str, seat_id: Id) -> FileResponse:
    return zip_download(exporting.export_seat(open_course(request.user, course), seat_id))


@router.post("/users/{user_id}/erase", response={204: None})
def erase_user(request: SignedInRequest, user_id: Id, body: ConfirmIn) -> Status[None]:
    """Erase the account from every course, for good. `confirm` repeats its address."""
    erasing.erase_account(request.user, user_id, body.confirm)
    return Status(204, None)


@router.post("/courses/{course}/members/{int:seat_id}/erase", response={204: None})
def erase_member(
    request: SignedInRequest, course: str, seat_id: Id, body: ConfirmIn
) -> Status[None]:
    """Erase the seat and its work, for good. `confirm` repeats its name, or else its email."""
    erasing.erase_seat(open_course(request.user, course), seat_id, body.confirm)
    return Status(204, None)
