from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from competitions.models import Attachment, Competition, Submission
from courses.models import Enrolment


class Survey(models.Model):
    """What a code worker last found in its sandbox. Only that worker may be able to start one."""

    found = models.JSONField(null=True)
    checked_at = models.DateTimeField(null=True)
    asked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"survey of {self.checked_at}"


class Allowance(models.Model):
    """A competition's limits on code. The site's own are a ceiling on the first two."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    seconds = models.PositiveIntegerField(
        _("seconds for each run"), default=120, validators=[MinValueValidator(1)]
    )
    memory_mb = models.PositiveIntegerField(
        _("memory, in MB"), default=2048, validators=[MinValueValidator(64)]
    )
    daily_labs = models.PositiveIntegerField(
        _("bias-variance labs a day, for each team"),
        default=3,
        validators=[MaxValueValidator(1000)],
        help_text=_("They use no attempts. Enter 0 to keep the lab for staff."),
    )

    def __str__(self) -> str:
        return f"limits of competition {self.competition_id}"


class Run(models.Model):
    """One run of a code submission. Every field of a hidden run is for staff alone."""

    class Kind(models.TextChoices):
        TRIAL = "trial", _("Trial run")
        HIDDEN = "hidden", _("Hidden run")
        TRAINING = "training", _("Training run")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=8, choices=Kind)
    outcome = models.CharField(max_length=16)
    log = models.TextField(blank=True)
    errors = models.JSONField(default=list)  # stored Messages
    notices = models.JSONField(default=list)
    score = models.FloatField(null=True)
    seconds = models.FloatField()
    memory_mb = models.FloatField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["submission", "kind"], name="one_run_a_kind")
        ]

    def __str__(self) -> str:
        return f"{self.kind} run of #{self.submission_id}"


class Errand(models.Model):
    """Work in the sandbox that someone asked for. A Job does it, and this keeps what came of it."""

    class State(models.TextChoices):
        PENDING = "pending", _("In progress")
        DONE = "done", _("Done")
        REJECTED = "rejected", _("Stopped")  # by the code that was run
        FAILED = "failed", _("Failed")  # our fault

    status = models.CharField(max_length=8, choices=State, default=State.PENDING)
    errors = models.JSONField(default=list)
    log = models.TextField(blank=True)
    author = models.ForeignKey(Enrolment, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def pending(self) -> bool:
        return self.status == self.State.PENDING


class Lab(Errand):
    """A rule refitted on many training sets. None of its runs sees a test input."""

    class Method(models.TextChoices):
        FRESH = "fresh", _("Fresh sets from the generator")
        BOOTSTRAP = "bootstrap", _("Bootstrap resamples")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="labs")
    method = models.CharField(max_length=16, choices=Method)
    fits = models.PositiveSmallIntegerField()
    fits_done = models.PositiveSmallIntegerField(default=0)
    charged = models.BooleanField()  # to the team's daily limit
    predictions = models.BinaryField(default=b"")  # of the fits so far, until it is done
    bias2 = models.FloatField(null=True)  # with the noise in it, under the bootstrap
    variance = models.FloatField(null=True)
    noise = models.FloatField(null=True)
    error = models.FloatField(null=True)
    curves = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"lab {self.pk}"


class Reproduction(Errand):
    """A team's attached code, run and compared with what the team uploaded. For staff alone."""

    attachment = models.OneToOneField(Attachment, models.CASCADE, related_name="reproduction")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    rows = models.PositiveIntegerField(null=True)
    same_rows = models.PositiveIntegerField(null=True)
    largest_difference = models.FloatField(null=True)
    public_score = models.FloatField(null=True)
    private_score = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"reproduction {self.pk}"


class MetricDraft(Errand):
    """A custom metric that was saved. It takes over once it has scored the sample submission."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    source = models.BinaryField()
    higher_is_better = models.BooleanField()
    reason = models.CharField(max_length=500, blank=True)
    public_score = models.FloatField(null=True)
    private_score = models.FloatField(null=True)

    def __str__(self) -> str:
        return self.name
