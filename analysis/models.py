"""What workers have computed. All of it can be deleted, and will be computed again."""

from django.db import models

from competitions.models import Competition, Solution, Submission


def basis_of(submission: Submission, solution: Solution) -> str:
    """Changes when the labels, the metric or a baseline's file does."""
    return f"{solution.pk} {submission.predictions}"


class Resampled(models.Model):
    """One submission's score in every resample of one board's rows."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    board = models.CharField(max_length=8)
    basis = models.CharField(max_length=240)
    score = models.FloatField(null=True)
    dominated = models.BooleanField()
    replicates = models.BinaryField()  # little-endian doubles

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "board"], name="resampled_once")
        ]

    def __str__(self) -> str:
        return f"{self.board} resamples of #{self.submission_id}"


class BoardAnalysis(models.Model):
    """Intervals, ties and ranges of ranks for a board as it stood at `revision`."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+")
    board = models.CharField(max_length=8)
    revision = models.UUIDField()
    solution = models.ForeignKey(Solution, models.CASCADE, related_name="+")
    cells = models.JSONField()  # a list of selectors.uncertainty.Cell
    rest_until = models.DateTimeField()  # it is not computed again sooner

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["competition", "board"], name="one_analysis_a_board")
        ]

    def __str__(self) -> str:
        return f"{self.board} analysis of competition {self.competition_id}"


class Report(models.Model):
    """On the private rows: one submission's report or, with no submission, the class's."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+")
    submission = models.OneToOneField(Submission, models.CASCADE, null=True, related_name="+")
    basis = models.CharField(max_length=240)
    summary = models.JSONField()
    rows = models.JSONField()  # gives labels away

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["competition"], condition=models.Q(submission=None), name="one_class_report"
            )
        ]

    def __str__(self) -> str:
        return f"report {self.pk}"
