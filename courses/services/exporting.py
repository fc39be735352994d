"""A person's data as a zip file. Whoever asks, it holds only what that person may see."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from allauth.socialaccount.models import SocialAccount
from django.core.serializers.json import DjangoJSONEncoder
from django.forms import model_to_dict

from accounts.models import User
from accounts.services.administration import open_account
from common.files import open_stored
from courses.access import Access
from courses.models import Enrolment
from courses.selectors.people import open_seat
from courses.services.members import DETAILS
from courses.signals import exporting


@dataclass(frozen=True)
class Archive:
    """A folder in the zip file."""

    zip_file: ZipFile
    folder: str

    def add_json(self, name: str, content: Any) -> None:
        text = json.dumps(content, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
        self.zip_file.writestr(f"{self.folder}{name}", text)

    def add_file(self, name: str, key: object) -> None:
        with (
            open_stored(key) as source,
            self.zip_file.open(f"{self.folder}{name}", "w", force_zip64=True) as target,
        ):
            shutil.copyfileobj(source, target)


def _account(user: User) -> dict[str, Any]:
    fields = ["email", "email_verified", "name", "created_at", "last_login"]
    return model_to_dict(user, fields) | {
        "tokens": list(user.tokens.values("name", "created_at")),
        "single_sign_on": list(SocialAccount.objects.filter(user=user).values("uid", "extra_data")),
    }


def _pack(user: User | None, seats: Iterable[Enrolment]) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zip_file:
        if user:
            Archive(zip_file, "").add_json("account.json", _account(user))
        for seat in seats:
            archive = Archive(zip_file, f"{seat.course.slug}/")
            details = model_to_dict(seat, [*DETAILS, "lms_name", "role", "status"])
            archive.add_json("seat.json", {"course": seat.course.name} | details)
            exporting.send(Enrolment, seat=seat, archive=archive)
    file.seek(0)
    return file


def export_own(user: User) -> IO[bytes]:
    return _pack(user, user.enrolments.select_related("course").order_by("pk"))


def export_account(admin: User, user_id: int) -> IO[bytes]:
    return export_own(open_account(admin, user_id))


def export_seat(access: Access, seat_id: int) -> IO[bytes]:
    access.require_instructor()
    return _pack(None, [open_seat(access, seat_id)])
