"""Filling the sample course, through the same services as the pages use."""

import random
import secrets
from dataclasses import replace
from datetime import datetime, timedelta

import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone

from accounts.models import User
from accounts.services.users import create_user
from common import files
from competitions.access import CompetitionAccess, open_competition
from competitions.services import splitting, teams
from competitions.services.baselines import set_baseline
from competitions.services.competitions import create_competition
from competitions.services.uploads import Upload, submit
from courses.access import Access
from courses.services.announcements import save_announcement
from courses.services.courses import create_course
from courses.services.members import add_members
from grading.services.schemes import set_scheme
from referee.demo.problems import DIABETES, DIGITS, Problem
from scoring.datasets import SplitPlan

ROLES = {"instructor": "Instructor", "ta": "TA", "student": "Student"}
TEAMS = 12
DAYS = 14


def create_demo() -> str:
    """Return the sign-ins, as text."""
    passwords = {role: secrets.token_urlsafe(9) for role in ROLES}
    instructor, ta, student = (
        create_user(
            f"{role}@example.org",
            name=f"Demo {title}",
            password=passwords[role],
            instructor=role == "instructor",
            admin=role == "instructor",
        )
        for role, title in ROLES.items()
    )
    simulated = [
        create_user(f"simulated{number}@example.org", name=f"Simulated student {number}")
        for number in range(1, TEAMS + 1)
    ]
    teaching = create_course(instructor, "demo", "Machine Learning (demo)", "UTC")
    students = [(one.email, "student") for one in [student, *simulated]]
    add_members(teaching, [(ta.email, "ta"), *students])
    tonight = timezone.now().replace(hour=23, minute=59, second=0, microsecond=0)
    _hold(teaching, DIABETES, tonight - timedelta(days=7), [*simulated, student])
    _hold(teaching, DIGITS, tonight + timedelta(days=7), simulated)
    save_announcement(
        teaching,
        None,
        "Welcome to the demo",
        "The other teams are simulated, but their scores are real: each trained scikit-learn "
        "models and sent in the predictions. Try to beat them in the open competition.",
    )
    lines = [f"  {ROLES[role]:<11}{role + '@example.org':<25}{passwords[role]}" for role in ROLES]
    return "\n".join(["Sign in to the demo as:", *lines])


def _hold(teaching: Access, problem: Problem, closes_at: datetime, players: list[User]) -> None:
    table = ContentFile(problem.table().to_csv(index=False).encode(), f"{problem.slug}.csv")
    seed, stratified = splitting.fresh_seed(), problem.classifies
    plan = SplitPlan(problem.target, seed, "stratified" if stratified else "random", test_share=0.5)
    data = splitting.split_data(splitting.keep_table(teaching, table), plan, problem.metric)
    settings = {
        "title": problem.title,
        "description": problem.description,
        "opens_at": closes_at - timedelta(days=DAYS),
        "closes_at": closes_at,
        "max_team_size": 3,
        "decimals": 4 if problem.classifies else 2,
    }
    access = create_competition(teaching, problem.slug, settings, data, publish=True)
    train, test = (
        pd.read_csv(files.open_stored(access.competition.files.get(role=role).file))
        for role in ("train", "test")
    )
    simplest = problem.families[0].make(1)
    few_inputs = train[["id", problem.target, *problem.baseline_inputs]]
    baseline = ContentFile(problem.predict(simplest, few_inputs, test), "baseline.csv")
    set_baseline(access, problem.baseline, baseline)
    components = [
        {"rule": "threshold", "bar": {"baseline": ""}, "points": 30},
        {"rule": "threshold", "bar": {"baseline": problem.baseline}, "points": 50},
        {"rule": "threshold", "bar": {"median": True}, "points": 20},
    ]
    set_scheme(access, {"components": components})
    for number, player in enumerate(players, 1):
        _play(open_competition(player, problem.slug), problem, number, train, test)


def _play(
    access: CompetitionAccess,
    problem: Problem,
    number: int,
    train: pd.DataFrame,
    test: pd.DataFrame,
) -> None:
    """A team keeps to one family of models and its own choice of inputs, and tunes the model."""
    choices = random.Random(number)
    teams.rename(access, f"Simulated team {number}" if number <= TEAMS else "Demo team")
    inputs = list(test.columns.drop("id"))
    kept = choices.sample(inputs, choices.randint(len(inputs) // 3, len(inputs)))
    theirs = train[["id", problem.target, *kept]]
    family = problem.families[number % len(problem.families)]
    moment = access.competition.opens_at or access.now
    for setting in family.settings:
        moment += timedelta(hours=choices.uniform(2, 34))
        on_test, on_train = (
            ContentFile(problem.predict(family.make(setting), theirs, rows), "submission.csv")
            for rows in (test, train)
        )
        upload = Upload(
            on_test, family.note.format(setting), train_file=on_train, complexity=str(setting)
        )
        submit(replace(access, now=moment), upload)
