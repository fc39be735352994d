from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from courses.access import Access
from courses.audit import record
from courses.models import Announcement
from courses.selectors.announcements import competition_titles
from scoring.messages import Message

MAX_BODY_LENGTH = 20_000


def open_announcement(access: Access, announcement_id: int) -> Announcement:
    access.require_staff()
    return get_object_or_404(access.course.announcements, pk=announcement_id)


@transaction.atomic
def save_announcement(
    access: Access, announcement_id: int | None, title: str, body: str, competition: str = ""
) -> Announcement:
    """Post one, or with an id replace its text. `competition` is a slug, or blank."""
    access.require_staff()
    if competition and competition not in competition_titles(access):
        raise ValidationError({"competition": _("This course has no such competition.")})
    if len(body) > MAX_BODY_LENGTH:
        text = _("Keep the message under %(limit)s characters.") % {"limit": MAX_BODY_LENGTH}
        raise ValidationError({"body": text})
    if announcement_id is None:
        post = Announcement(course=access.course, author=access.user)
        action = Message("Posted the announcement “%(title)s”.", {"title": title})
    else:
        post = open_announcement(access, announcement_id)
        action = Message("Edited the announcement “%(title)s”.", {"title": post.title})
    post.title, post.body, post.competition = title.strip(), body, competition
    post.clean_fields(exclude=["course", "author"])
    post.save()
    record(access, action)
    return post


@transaction.atomic
def delete_announcement(access: Access, announcement_id: int) -> None:
    post = open_announcement(access, announcement_id)
    record(access, Message("Deleted the announcement “%(title)s”.", {"title": post.title}))
    post.delete()
