from django.db import models
from django.utils import timezone

from competitions.models import Competition, Team
from courses.models import Enrolment


class StoredScheme(models.Model):
    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    definition = models.JSONField()

    def __str__(self) -> str:
        return f"scheme of competition {self.competition_id}"


class Mark(models.Model):
    """It outlives its component, so that removing one by mistake loses no marking."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="marks")
    key = models.SlugField(db_index=False)
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, null=True, related_name="+")
    value = models.FloatField()
    comment = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(enrolment=None) ^ models.Q(team=None), name="one_is_marked"
            ),
            models.UniqueConstraint(fields=["team", "key"], name="one_mark_a_team"),
            models.UniqueConstraint(
                fields=["competition", "enrolment", "key"], name="one_mark_a_student"
            ),
        ]

    def __str__(self) -> str:
        return f"mark {self.pk}"


class Correction(models.Model):
    """Points added to one student's grade, or a grade that replaces it."""

    class Kind(models.TextChoices):
        ADJUSTMENT = "adjustment"
        OVERRIDE = "override"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="corrections")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind)
    value = models.FloatField()
    reason = models.CharField(max_length=500)  # the student reads it after the release

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["competition", "enrolment"],
                condition=models.Q(kind="override"),
                name="one_override",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class Release(models.Model):
    """The grades that students see. Releasing anew replaces it; the audit record keeps the past."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    scheme = models.JSONField()
    out_of = models.FloatField()

    def __str__(self) -> str:
        return f"release {self.pk}"


class ReleasedGrade(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="grades")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    value = models.FloatField()
    basis = models.CharField(max_length=16)  # a digest of the student's scores, marks and comments
    parts = models.JSONField()  # each component's value, then the sum of the adjustments
    steps = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "enrolment"], name="one_grade")]

    def __str__(self) -> str:
        return f"grade {self.pk}"
