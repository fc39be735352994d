"""What the catalogue knows about a competition."""

from typing import NamedTuple

from django.db.models import QuerySet

from catalogue.models import Origin
from common.refusals import say
from common.slugs import free_slug
from competitions.access import CompetitionAccess
from competitions.models import Competition, DataFile, Submission
from competitions.services.preparing import latest_solution
from courses.access import Access


class Advice(NamedTuple):
    warnings: list[str]
    notes: list[str]


def advice_for(access: CompetitionAccess) -> Advice:
    access.require_instructor()
    origin = Origin.objects.filter(competition=access.competition).first() or Origin()
    return Advice([*map(say, origin.warnings)], [*map(say, origin.notes)])


def drafts_with_warnings(access: Access) -> list[Competition]:
    access.require_instructor()
    warned = Origin.objects.exclude(warnings=[]).values("competition")
    drafts = access.course.competitions.filter(published=False, pk__in=warned)
    return list(drafts.only("slug", "title", "course").order_by("closes_at", "id"))


def slug_in(access: Access, stem: str) -> str:
    name = f"{stem} {access.course.slug}".replace("_", " ")
    return free_slug(Competition.objects.all(), name, "competition")


def fingerprint(competition: Competition) -> list[str]:
    """The SHA-256 of the training file, the test file and the solution, in sorted order."""
    tables = competition.files.filter(role__in=[DataFile.Role.TRAIN, DataFile.Role.TEST])
    solution = latest_solution(competition) or competition.solution
    return sorted([*tables.values_list("sha256", flat=True), solution.sha256])


def named_baselines(competition: Competition) -> QuerySet[Submission]:
    baselines = competition.submissions.filter(role=Submission.Role.BASELINE, constant=False)
    return baselines.order_by("id")
