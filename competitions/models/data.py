from django.db import models
from django.utils import timezone

from competitions.models.competition import Competition
from courses.models import Course

CUSTOM = "custom"  # the metric's name when the instructor supplies the scorer


class SourceTable(models.Model):
    """A labelled table that an instructor uploaded for Referee to split. It is never served."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    file = models.FileField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class DataFile(models.Model):
    class Role(models.TextChoices):
        TRAIN = "train"
        TEST = "test"
        SAMPLE = "sample"
        OTHER = "other"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="files")
    name = models.CharField(max_length=200)
    role = models.CharField(max_length=8, choices=Role, default=Role.OTHER)
    file = models.FileField(max_length=200)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    preview = models.JSONField(null=True)
    # The sample that Referee makes, and replaces when the solution changes.
    automatic = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["competition", "name"], name="one_file_a_name"),
            models.UniqueConstraint(
                fields=["competition", "role"],
                condition=~models.Q(role="other"),
                name="one_file_a_role",
            ),
        ]

    def __str__(self) -> str:
        return self.name


class Solution(models.Model):
    """The hidden labels and how they are scored. A correction is a new row, never an edit."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="solutions")
    file = models.FileField(max_length=200)
    file_name = models.CharField(max_length=200)
    sha256 = models.CharField(max_length=64)
    metric = models.CharField(max_length=40)
    params = models.JSONField(default=dict)
    secondary = models.JSONField(default=list)
    higher_is_better = models.BooleanField()
    ladder = models.BooleanField(default=False)
    scorer = models.FileField(max_length=200, blank=True)  # a custom metric's script or notebook
    scorer_name = models.CharField(max_length=200, blank=True)
    constant = models.FileField(max_length=200)  # the best constant prediction
    created_at = models.DateTimeField(default=timezone.now)

    # What students are told about the file to send.
    id_column = models.TextField()
    target_columns = models.JSONField()
    prediction_columns = models.JSONField()
    classes = models.JSONField(default=list)
    labels = models.JSONField(default=list)  # what a file may predict: classes, or actions
    positive = models.TextField(blank=True)
    n_rows = models.PositiveIntegerField()
    n_public = models.PositiveIntegerField()
    n_private = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"solution {self.pk}"
