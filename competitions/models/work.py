from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from competitions.models.competition import Competition


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    SCORED = "scored", _("Scored")
    REJECTED = "rejected", _("Rejected")  # the student's mistake
    FAILED = "failed", _("Failed")  # ours


PENDING = (Status.QUEUED, Status.RUNNING)


class Leased(models.Model):
    """A row that waits for a worker. The row is the truth; a message only wakes the worker."""

    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED)
    queue = models.CharField(max_length=16)
    # When a worker may take it: its place in line or, while it runs, the end of the lease.
    ready_at = models.DateTimeField(default=timezone.now)
    claim = models.UUIDField(null=True)
    tries = models.PositiveSmallIntegerField(default=0)
    outages = models.PositiveSmallIntegerField(default=0)
    fault = models.TextField(blank=True)  # for staff alone: it may quote hidden rows

    class Meta:
        abstract = True

    @property
    def pending(self) -> bool:
        return self.status in PENDING


class Job(Leased):
    """Slow work other than scoring an upload. Its row is deleted when it succeeds."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=32)
    arguments = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"
