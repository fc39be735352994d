from datetime import timedelta

from django.db import models
from django.utils import timezone

BEAT = timedelta(seconds=10)
SILENCE = 3 * BEAT


class Heartbeat(models.Model):
    """A worker's or a sweeper's sign of life, for the status page and for health checks."""

    SWEEPER = "sweeper"

    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    role = models.CharField(max_length=16)  # a queue's name, or SWEEPER
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ["role", "host", "pid"]
        constraints = [
            models.UniqueConstraint(fields=["host", "pid", "role"], name="one_heartbeat")
        ]

    def __str__(self) -> str:
        return f"{self.role} on {self.host}"

    @classmethod
    def alive(cls) -> models.QuerySet["Heartbeat"]:
        return cls.objects.filter(seen_at__gte=timezone.now() - SILENCE)
