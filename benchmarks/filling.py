"""Writes a class's past submissions straight into a site. It runs inside it, for crowd.py."""

from datetime import timedelta

import numpy as np
from django.db import connection
from django.utils import timezone

from benchmarks.crowd import PRIVATE, ROWS, TRUTH, UPLOADS, as_csv, guesses
from common import files
from competitions.models import Competition, Member, Status, Submission, Team
from competitions.services import standings
from competitions.work.scoring import folder_of
from courses.access import students_of
from courses.models import Enrolment


def enter(competition: Competition, seats: list[Enrolment]) -> list[Team]:
    """Each student as a team of one."""
    teams = Team.objects.bulk_create(
        Team(competition=competition, name=f"Team {seat.pk}", pseudonym=seat.pk) for seat in seats
    )
    Member.objects.bulk_create(
        Member(competition=competition, team=team, enrolment=seat)
        for team, seat in zip(teams, seats, strict=True)
    )
    return teams


def fill(slug: str, teams: int, distinct: int) -> None:
    """The submissions share `distinct` files in turn, which saves disk space."""
    competition = Competition.objects.get(slug=slug)
    seats = list(students_of(competition.course))
    seats += Enrolment.objects.bulk_create(
        Enrolment(course=competition.course, name=f"Simulated {n}", email=f"s{n}@{slug}.example")
        for n in range(len(seats), teams)
    )
    stored = [_scored_file(competition, seed) for seed in range(distinct)]
    entered, start = enter(competition, seats), timezone.now() - timedelta(days=UPLOADS + 1)
    rows = (
        Submission(
            competition=competition,
            solution=competition.solution,
            team=entered[number // UPLOADS],
            author=seats[number // UPLOADS],
            status=Status.SCORED,
            received_at=start + timedelta(days=number % UPLOADS, seconds=number),
            due_at=competition.closes_at,
            **stored[number % distinct],
        )
        for number in range(teams * UPLOADS)
    )
    Submission.objects.bulk_create(rows, batch_size=500)
    standings.refresh_teams(competition)
    if connection.vendor == "postgresql":  # as autovacuum would have, had the rows come over weeks
        connection.cursor().execute("ANALYZE")


def _scored_file(competition: Competition, seed: int) -> dict[str, object]:
    values = guesses(seed).round(5)
    file = files.store(folder_of(competition), as_csv(id=np.arange(ROWS), y=values))
    public, private = (
        np.sqrt(np.mean((values - TRUTH)[rows] ** 2)) for rows in (~PRIVATE, PRIVATE)
    )
    scores = {"public_score": public, "shown_score": public, "private_score": private}
    return scores | {
        "file": file.key,
        "file_name": "a.csv",
        "size": file.size,
        "sha256": file.sha256,
    }
