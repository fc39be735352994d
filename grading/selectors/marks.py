"""Manual marks, for staff."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Q

from competitions.access import CompetitionAccess
from competitions.models import Team
from courses.access import students_of
from courses.models import Enrolment
from grading.models import Mark
from grading.rules.manual import Manual
from grading.selectors.schemes import scheme_of


class Slot(NamedTuple):
    """A mark to enter: the team's, or one member's."""

    rule: Manual
    student: Enrolment | None
    mark: Mark | None


def slots_of(access: CompetitionAccess, team: Team) -> list[Slot]:
    access.require_staff()
    members = list(students_of(access.course).filter(memberships__team=team).order_by("name", "id"))
    entered = access.competition.marks.filter(Q(team=team) | Q(enrolment__in=members))
    marks = {(mark.key, mark.enrolment_id): mark for mark in entered}
    return [
        Slot(rule, student, marks.get((rule.key, student.pk if student else None)))
        for rule in scheme_of(access.competition).manual
        for student in (members if rule.per == "student" else [None])
    ]


def marking_progress(access: CompetitionAccess) -> dict[int, tuple[int, int]]:
    """By team id, the marks entered and the marks wanted. Empty with no manual component."""
    access.require_staff()
    competition = access.competition
    rules = scheme_of(competition).manual
    if not rules:
        return {}
    members = competition.members.filter(enrolment__in=students_of(access.course))
    slots = {
        (team, rule.key, student if rule.per == "student" else None)
        for team, student in members.values_list("team", "enrolment")
        for rule in rules
    }
    marks = set(competition.marks.values_list("team", "key", "enrolment"))
    entered = Counter(
        team for team, key, student in slots if (None if student else team, key, student) in marks
    )
    return {team: (entered[team], n) for team, n in Counter(slot[0] for slot in slots).items()}
