from django.db import models

from competitions.models import Competition


class Origin(models.Model):
    """Where a competition came from: an example, an earlier term, or both."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    example = models.CharField(max_length=40, blank=True)
    # The example's files by their SHA-256, so that a clone can tell them from the instructor's own.
    data = models.JSONField(default=list)
    baselines = models.JSONField(default=dict)
    # Stored Messages for instructors: who could know the answers, and what else to look at.
    warnings = models.JSONField(default=list)
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"origin of competition {self.competition_id}"
