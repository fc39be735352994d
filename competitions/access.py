"""Who is acting, and in which competition."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from django.core.exceptions import PermissionDenied
from django.db import DEFAULT_DB_ALIAS
from django.db.models import F, Q, QuerySet, Subquery
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.prepared import prepared
from competitions.models import Competition, Submission, Team
from competitions.rules import calendar
from courses.access import Access
from courses.models import Enrolment, Role

# Columns that few requests need. They load when they are asked for.
BULKY = ("description", "report", "split", "generator")
SEAT = "course__enrolments__"


@prepared
def _team_of(competition_id: int, enrolment_id: int) -> QuerySet[Team]:
    return Team.objects.filter(competition=competition_id, members__enrolment=enrolment_id)


@dataclass(frozen=True)
class CompetitionAccess(Access):
    competition: Competition
    now: datetime

    @classmethod
    def of(cls, access: Access, competition: Competition) -> Self:
        return cls(access.user, access.enrolment, access.course, competition, timezone.now())

    def after(self, competition: Competition) -> Self:
        """The same person and moment, with a newer state of the competition."""
        competition.course = self.course
        return replace(self, competition=competition)

    @property
    def scope(self) -> str:
        return self.competition.slug

    @cached_property
    def team(self) -> Team | None:
        if self.is_staff:
            return None
        for team in _team_of(self.competition.pk, self.enrolment.pk):
            team.competition = self.competition
            return team
        return None

    @property
    def revealed(self) -> bool:
        return calendar.is_revealed(self.competition, self.now)

    @property
    def sees_private(self) -> bool:
        return self.is_staff or self.revealed

    @property
    def sees_task(self) -> bool:
        """The description and the data wait for the opening time."""
        return self.is_staff or calendar.has_opened(self.competition, self.now)

    @property
    def sees_solution(self) -> bool:
        return self.is_instructor or (self.revealed and self.competition.solution_published)

    def require_private(self) -> None:
        if not self.sees_private:
            raise PermissionDenied(_("Private scores stay hidden until the reveal."))

    def require_student(self) -> None:
        if self.is_staff:
            raise PermissionDenied(_("Staff do not compete, so they have no team."))

    def as_student(self) -> Self:
        """A student who has not yet entered, as they will find it once it opens."""
        opened = Competition.objects.get(pk=self.competition.pk)
        opened.published, opened.opens_at = True, None
        nobody = Enrolment(pk=0, course=self.course, role=Role.STUDENT)
        return replace(self, enrolment=nobody, competition=opened)


def competitions_of(user: User) -> QuerySet[Competition]:
    """Those of the user's courses, latest first. Students do not see drafts."""
    return _visible(user.pk).order_by("-closes_at", "-id")


def _visible(user_id: int) -> QuerySet[Competition]:
    found = Competition.objects.select_related("course", "current_solution").defer(*BULKY)
    return found.filter(
        Q(published=True) | Q(**{f"{SEAT}role__in": [Role.TA, Role.INSTRUCTOR]}),
        **{f"{SEAT}user": user_id, f"{SEAT}status": Enrolment.Status.ACTIVE},
    )


def _with_seat(user_id: int) -> QuerySet[Any]:
    """One query loads the seat, the course, the competition and its solution."""
    return _visible(user_id).annotate(seat_id=F(f"{SEAT}id"), seat_role=F(f"{SEAT}role"))


@prepared
def _by_slug(user_id: int, slug: str) -> QuerySet[Any]:
    return _with_seat(user_id).filter(slug=slug)


def _open(user: User, found: Iterable[Any]) -> CompetitionAccess:
    for competition in found:
        # The seat's other fields load if they are asked for.
        enrolment = Enrolment.from_db(
            DEFAULT_DB_ALIAS,
            ["id", "course_id", "user_id", "role"],
            [competition.seat_id, competition.course_id, user.pk, competition.seat_role],
        )
        timezone.activate(competition.course.zone)
        return CompetitionAccess(user, enrolment, competition.course, competition, timezone.now())
    raise Http404


def open_competition(user: User, slug: str) -> CompetitionAccess:
    """Outsiders get a 404, as do students before it is published."""
    if "\0" in slug:
        raise Http404
    return _open(user, _by_slug(user.pk, slug))


def submissions_for(access: CompetitionAccess) -> QuerySet[Submission]:
    submissions = access.competition.submissions.all()
    if access.is_staff:
        return submissions
    return submissions.filter(team__members__enrolment=access.enrolment.pk)


def open_submission(user: User, submission_id: int) -> tuple[CompetitionAccess, Submission]:
    """Staff open any submission of their course, students those of their team."""
    home = Submission.objects.filter(pk=submission_id).values("competition")
    access = _open(user, _with_seat(user.pk).filter(pk=Subquery(home)))
    for submission in (
        submissions_for(access).select_related("team", "author").filter(pk=submission_id)
    ):
        return access, submission
    raise Http404
