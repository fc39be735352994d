"""Keeping grades right when teams, baselines and seats change."""

from typing import Any

from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.utils.translation import gettext as _

from competitions.hooks import baseline_leaving, teams_merging
from competitions.models import Submission, Team
from courses.models import Course
from courses.signals import seats_changed
from grading.models import Mark, ReleasedGrade
from grading.selectors.schemes import scheme_of


@receiver(teams_merging)
def move_marks(absorbed: Team, into: Team, **kwargs: Any) -> None:
    """Marks go with the work. Only staff can say which of two different ones stands."""
    kept = {mark.key: mark for mark in Mark.objects.filter(team=into)}
    in_use = {rule.key for rule in scheme_of(into.competition).manual}
    for mark in Mark.objects.filter(team=absorbed):
        other = kept.get(mark.key)
        if other is None:
            mark.team = into
            mark.save(update_fields=["team"])
        elif other.value == mark.value:
            other.comment = "\n\n".join(dict.fromkeys(filter(None, [other.comment, mark.comment])))
            other.save(update_fields=["comment"])
        elif mark.key in in_use:
            raise ValidationError(
                _("Both teams have been marked. They can merge once staff clear one team's marks.")
            )


@receiver(baseline_leaving)
def keep_baseline(baseline: Submission, **kwargs: Any) -> None:
    if baseline.name in scheme_of(baseline.competition).baselines:
        text = _("The grading scheme uses the baseline “%(name)s”. Change the scheme first.")
        raise ValidationError(text % {"name": baseline.name})


@receiver(seats_changed)
def join_released_grades(course: Course, **kwargs: Any) -> None:
    """Of two merged seats, the one that did nothing was released a zero. It must not prevail."""
    left = ReleasedGrade.objects.filter(
        enrolment__course=course, enrolment__merged_into__isnull=False
    )
    for spare in left.select_related("enrolment"):
        ReleasedGrade.objects.filter(
            release=spare.release_id,
            enrolment=spare.enrolment.merged_into_id,
            value__lt=spare.value,
        ).update(value=spare.value, basis=spare.basis, parts=spare.parts, steps=spare.steps)
        spare.delete()
