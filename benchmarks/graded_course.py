"""Fills a site with a large simulated course. It runs inside the site, for benchmarks.grading."""

import random
from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from accounts.models import User
from benchmarks.filling import enter
from competitions.access import CompetitionAccess, open_competition
from competitions.models import Status, Submission
from competitions.services import standings
from competitions.services.baselines import set_baseline
from competitions.services.competitions import create_competition
from competitions.services.preparing import DataChange, MetricChoice, NewFile
from courses.access import Access
from courses.models import Enrolment
from courses.services.courses import create_course
from grading.models import Mark
from grading.rules.presets import PRESETS
from grading.services.schemes import set_scheme
from tests.support.contest import TEST, TRAIN, predictions, solution

LATE_SHARE = 0.1


def fill(teacher: str, student: str, students: int, uploads: int, competitions: int) -> None:
    """Each student is a team, and sends `uploads` files to the first competition, 3 to others."""
    access = create_course(User.objects.get(email=teacher), "big", "Simulated", "America/Santiago")
    seats = Enrolment.objects.bulk_create(
        Enrolment(
            course=access.course,
            name=f"Simulated student {number:04}",
            email=f"student{number}@example.org",
            student_id=f"{number:07}",
            section=f"S{number % 8}",
            user=None if number else User.objects.get(email=student),
        )
        for number in range(students)
    )
    for number in range(competitions):
        made = _competition(access, f"task-{number + 1}")
        _play(made, seats, 3 if number else uploads)
        _grade(made)


def _competition(access: Access, slug: str) -> CompetitionAccess:
    settings = {"title": slug.capitalize(), "closes_at": timezone.now() + timedelta(days=1)}
    files = [NewFile("train.csv", TRAIN), NewFile("test.csv", TEST)]
    data = DataChange(add=files, solution=solution(), metric=MetricChoice("mae"))
    made = create_competition(access, slug, settings, data, publish=True)
    for name, error in (("easy", 7), ("hard", 4)):
        set_baseline(made, name, ContentFile(predictions(error, error), name="baseline.csv"))
    made.competition.closes_at = timezone.now() - timedelta(days=4)
    made.competition.late_hours = 72
    made.competition.save(update_fields=["closes_at", "late_hours"])
    return open_competition(access.user, slug)


def _play(access: CompetitionAccess, seats: list[Enrolment], uploads: int) -> None:
    competition, draw = access.competition, random.Random(access.competition.slug)
    teams = enter(competition, seats)
    rows = []
    for team in teams:
        skill, last_hour = draw.uniform(2, 8), 70 * (draw.random() < LATE_SHARE)
        for _ in range(uploads):
            public = skill + draw.expovariate(1)
            rows.append(
                Submission(
                    competition=competition,
                    team=team,
                    status=Status.SCORED,
                    size=1,
                    public_score=public,
                    shown_score=public,
                    private_score=public + draw.gauss(0, 0.3),
                    due_at=competition.closes_at,
                    received_at=competition.closes_at
                    + timedelta(hours=draw.uniform(-300, last_hour)),
                )
            )
    Submission.objects.bulk_create(rows, batch_size=500)
    standings.refresh_teams(competition)
    Mark.objects.bulk_create(
        Mark(competition=competition, team=team, key="report", value=draw.randint(20, 40))
        for team in teams
    )


def _grade(access: CompetitionAccess) -> None:
    """Eight components, with every kind that costs a query or a sort."""
    by = (access.competition.closes_at - timedelta(days=3)).isoformat()
    components = [
        *PRESETS["milestones"].scheme(["easy", "hard"])["components"],
        PRESETS["rank_and_report"].scheme([])["components"][0],
        {"rule": "checkpoint", "bar": {"baseline": "easy"}, "by": by, "points": 5},
        {"rule": "late_penalty", "amount": 10},
    ]
    set_scheme(access, {"components": components})
