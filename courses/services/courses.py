"""Creating a course and changing its settings."""

from functools import cache
from zoneinfo import available_timezones

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts.models import User
from common.slugs import free_slug
from courses.access import Access
from courses.audit import record
from courses.models import Course, Role
from scoring.messages import Message


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def _check(course: Course) -> None:
    course.clean_fields()
    if course.time_zone not in time_zones():
        raise ValidationError(
            {"time_zone": _("Give a time zone by its name, such as America/Santiago.")}
        )


def require_course_creator(user: User) -> None:
    if not user.may_create_courses:
        raise PermissionDenied(
            _("Only instructors create courses. Ask the site's administrator to make you one.")
        )


@transaction.atomic
def create_course(user: User, slug: str, name: str, time_zone: str) -> Access:
    """A blank slug is made from the name."""
    require_course_creator(user)
    slug = slug or free_slug(Course.objects.all(), name, "course")
    course = Course(slug=slug, name=name.strip(), time_zone=time_zone)
    _check(course)
    try:
        course.save()
    except IntegrityError:
        raise ValidationError(
            {"slug": _("Another course has this short name. Choose a different one.")}
        ) from None
    seat = course.enrolments.create(
        user=user,
        role=Role.INSTRUCTOR,
        name=user.name,
        email=user.email,
        email_typed=not user.email_verified,
    )
    access = Access(user, seat, course)
    record(access, Message("Created the course."), after=_settings(course))
    return access


def _settings(course: Course) -> dict[str, str]:
    return {"name": course.name, "time_zone": course.time_zone}


@transaction.atomic
def update_course(access: Access, name: str | None = None, time_zone: str | None = None) -> Course:
    access.require_instructor()
    course = lock_course(access.course)
    before = _settings(course)
    course.name = course.name if name is None else name.strip()
    course.time_zone = course.time_zone if time_zone is None else time_zone
    _check(course)
    if (after := _settings(course)) != before:
        course.save(update_fields=list(after))
        record(access, Message("Changed the course's settings."), before=before, after=after)
    return course


def lock_course(course: Course) -> Course:
    """Changes to a course's seats take turns. Rows that only refer to the course do not wait."""
    return Course.objects.select_for_update(no_key=True).get(pk=course.pk)
