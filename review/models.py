from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from competitions.models import Competition, Submission
from courses.models import Enrolment


class CopyCheck(models.Model):
    """The latest run of the copy check."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=200)  # changes with the submissions that it covers
    kind = models.CharField(max_length=8)
    submissions = models.PositiveIntegerField()
    skipped = models.PositiveIntegerField()
    finished_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"copy check {self.pk}"


class Pair(models.Model):
    """Two submissions of different teams. Rows name no team, so they follow a merge."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+")
    first = models.ForeignKey(Submission, models.CASCADE, related_name="+")  # the earlier
    second = models.ForeignKey(Submission, models.CASCADE, related_name="+")

    class Meta:
        abstract = True

    @property
    def teams(self) -> frozenset[int | None]:
        return frozenset((self.first.team_id, self.second.team_id))


class Flag(Pair):
    """A stored scoring.similarity.Match. Each run replaces them all."""

    strength = models.FloatField()
    distance = models.FloatField()
    rest = models.FloatField()
    also = models.PositiveIntegerField()
    relation = models.CharField(max_length=16)
    rows = models.PositiveIntegerField()
    equal_rows = models.PositiveIntegerField()
    decimals = models.IntegerField(null=True)

    class Meta:
        ordering = ["-strength", "second_id", "first_id"]

    def __str__(self) -> str:
        return f"#{self.first_id} and #{self.second_id}"


class Decision(Pair):
    """What staff made of a flag. It outlasts the run."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        NOTED = "noted", _("Noted")
        DISMISSED = "dismissed", _("Dismissed")

    state = models.CharField(max_length=16, choices=State)
    note = models.CharField(max_length=500, blank=True)
    author = models.ForeignKey(Enrolment, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at", "id"]
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_decision")]

    def __str__(self) -> str:
        return f"decision {self.pk}"
