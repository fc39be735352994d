from django.db import models

from competitions.models import Competition


class PushedSolution(models.Model):
    """Referee adds Usage to a solution that has none. This knows the folder's file again."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    sent_sha256 = models.CharField(max_length=64)
    stored_sha256 = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.sent_sha256
