"""Who is acting, and in which course. Every page, route and service starts from an Access."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from courses.models import Course, Enrolment, Role


@dataclass(frozen=True)
class Access:
    user: User
    enrolment: Enrolment
    course: Course

    @property
    def is_instructor(self) -> bool:
        return self.enrolment.role == Role.INSTRUCTOR

    @property
    def is_staff(self) -> bool:
        return self.enrolment.role != Role.STUDENT

    @property
    def scope(self) -> str:
        """The competition that the audit record files this person's actions under."""
        return ""

    def require_staff(self) -> None:
        if not self.is_staff:
            raise PermissionDenied(_("Only the course's instructors and TAs can do this."))

    def require_instructor(self) -> None:
        if not self.is_instructor:
            raise PermissionDenied(_("Only the course's instructors can do this."))


def seats_of(user: User) -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(user=user, status=Enrolment.Status.ACTIVE)


def students_of(course: Course) -> QuerySet[Enrolment]:
    """Every enrolled student, whether or not they have claimed their seat."""
    return course.enrolments.filter(role=Role.STUDENT, status=Enrolment.Status.ACTIVE)


def open_course(user: User, slug: str) -> Access:
    """Outsiders get a 404. From here on, times are read and shown in the course's zone."""
    if "\0" in slug:
        raise Http404
    seat = get_object_or_404(seats_of(user).select_related("course"), course__slug=slug)
    timezone.activate(seat.course.zone)
    return Access(user, seat, seat.course)
