import pytest

from competitions.services.assignments import Assignment, assign
from grading.selectors.gradebook import gradebook_of
from grading.services.schemes import set_scheme


class Graded:
    """A contest, with short ways to grade it. Students go by the first part of their email."""

    def __init__(self, contest, enrol):
        self.contest, self._enrol, self.users = contest, enrol, {}

    def __getattr__(self, name):
        return getattr(self.contest, name)

    def user(self, name):
        if name not in self.users:
            self.users[name] = self._enrol(f"{name}@example.org")
        return self.users[name]

    def seat(self, name):
        return self.user(name).enrolments.get()

    def team(self, name):
        return self.access(self.user(name)).team

    def play(self, name, public, private):
        return self.contest.score(self.user(name), public, private)

    def group(self, team, *names):
        assign(self.access(), [Assignment(1, self.user(name).email, team) for name in names])

    def scheme(self, *components, **settings):
        return set_scheme(self.access(), {"components": list(components), **settings})

    def rows(self):
        return {row.student.email.split("@")[0]: row for row in gradebook_of(self.access()).rows}

    def grades(self):
        return {name: row.grade.value for name, row in self.rows().items()}


@pytest.fixture
def graded(make_contest, enrol):
    return Graded(make_contest(max_team_size=3, daily_limit=20), enrol)
