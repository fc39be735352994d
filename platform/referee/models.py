from datetime import timedelta

from django.db import models
from django.utils import timezone

BEAT = timedelta(seconds=10)
SILENCE = 3 * BEAT


class Heartbeat(models.Model):
    """A worker's or a sweeper's sign of life, for the status page and for health checks."""

    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    role = models.CharField(max_length=16)  # a queue's name, or "sweeper"
    seen_at = models.DateTimeField()
    # Null for a process that runs no one's code; empty when the sandbox works.
    sandbox_problem = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        ordering = ["role", "host", "pid"]
        constraints = [models.UniqueConstraint(fields=["host", "pid"], name="one_row_a_process")]

    def __str__(self) -> str:
        return f"{self.role} on {self.host}"

    @classmethod
    def alive(cls) -> models.QuerySet["Heartbeat"]:
        return cls.objects.filter(seen_at__gte=timezone.now() - SILENCE)
