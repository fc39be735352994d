from django.db import models
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from competitions.models.competition import Competition
from competitions.models.data import Solution
from competitions.models.teams import Team
from competitions.models.work import Leased, Status
from courses.models import Enrolment


class Result(models.Model):
    """What scoring a file gives."""

    public_score = models.FloatField(null=True)
    private_score = models.FloatField(null=True)
    # The public score that students and the board get. Under the Ladder it lags the true one.
    shown_score = models.FloatField(null=True)
    withheld = models.BooleanField(default=False)  # the Ladder kept the true one back
    secondary_public = models.JSONField(default=dict)
    secondary_private = models.JSONField(default=dict)
    train_score = models.FloatField(null=True)
    notices = models.JSONField(default=list)  # stored Messages
    errors = models.JSONField(default=list)
    staff_notes = models.JSONField(default=list)  # Messages that may depend on hidden rows

    class Meta:
        abstract = True


RESULT_FIELDS = tuple(field.name for field in Result._meta.fields)


class Submission(Leased, Result):
    class Role(models.TextChoices):
        ENTRY = "entry"
        BASELINE = "baseline"
        TEST = "test"  # staff trying the competition out

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="submissions")
    role = models.CharField(max_length=8, choices=Role, default=Role.ENTRY)
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="submissions")
    author = models.ForeignKey(Enrolment, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=60, blank=True)  # a baseline's
    constant = models.BooleanField(default=False)  # the baseline that Referee adds
    message = models.CharField(max_length=500, blank=True)
    # Chosen by the sender, so that sending again after a lost reply adds nothing.
    request_key = models.CharField(max_length=100, blank=True)

    file = models.FileField(max_length=200)
    file_name = models.CharField(max_length=200)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    is_code = models.BooleanField(default=False)
    output = models.FileField(max_length=200, blank=True)  # what code predicted; never a student's

    # Optional evidence on overfitting.
    train_file = models.FileField(max_length=200, blank=True)
    complexity = models.FloatField(null=True)
    folds = models.JSONField(null=True)  # {"train": [...], "validation": [...]}
    fold_test = models.JSONField(null=True)
    intake_notices = models.JSONField(default=list)

    received_at = models.DateTimeField(default=timezone.now)
    # The team's deadline at that moment: bringing a deadline forward makes nothing late.
    due_at = models.DateTimeField(null=True)
    practice = models.BooleanField(default=False)
    extra = models.BooleanField(default=False)  # it took one of the team's extra attempts
    charged = models.BooleanField(default=True)  # it holds or has used an attempt
    finished_at = models.DateTimeField(null=True)
    solution = models.ForeignKey(Solution, models.SET_NULL, null=True, related_name="+")

    selected = models.BooleanField(default=False)
    invalid_reason = models.CharField(max_length=500, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["competition", "author", "request_key"],
                condition=~models.Q(request_key=""),
                name="one_submission_a_request",
            ),
            models.UniqueConstraint(
                fields=["competition", "name"],
                condition=models.Q(role="baseline"),
                name="one_baseline_a_name",
            ),
            models.CheckConstraint(
                condition=models.Q(role="entry") ^ models.Q(team=None), name="entries_have_teams"
            ),
            models.CheckConstraint(
                condition=~models.Q(status=Status.SCORED) | models.Q(public_score__isnull=False),
                name="scored_has_a_score",
            ),
        ]
        indexes = [
            models.Index(fields=["status", "queue", "ready_at"], name="submission_line"),
            models.Index(fields=["competition", "role", "-id"], name="submission_list"),
        ]

    def __str__(self) -> str:
        return self.name or f"#{self.pk}"

    @property
    def predictions(self) -> FieldFile:
        return self.output if self.is_code else self.file


class Rescored(Result):
    """A result under the next solution, kept aside until all of them are ready."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="rescored")
    solution = models.ForeignKey(Solution, models.CASCADE, related_name="rescored")
    status = models.CharField(max_length=8, choices=Status)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "solution"], name="one_rescore")
        ]

    def __str__(self) -> str:
        return f"rescore of #{self.submission_id}"


class Standing(models.Model):
    """A row of the boards, kept in step with the submissions by services/standings.py.

    A team has one for its on-time work and one for its late work. A baseline's has no team.
    """

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="standings")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="standings")
    late = models.BooleanField(default=False)
    entries = models.PositiveIntegerField()
    last_at = models.DateTimeField()

    best = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    best_at = models.DateTimeField()
    public_score = models.FloatField()

    # The final submission that counts. Which one it is depends on the private labels.
    final = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="+")
    final_at = models.DateTimeField(null=True)
    private_score = models.FloatField(null=True)
    final_unscored = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "late"], name="one_standing")]

    def __str__(self) -> str:
        return f"standing {self.pk}"
