from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from competitions.models.submissions import Submission
from competitions.models.teams import Team
from courses.models import Enrolment


class Attachment(models.Model):
    """Code or a report that a team hands in with its final submission."""

    class Kind(models.TextChoices):
        CODE = "code", _("Code")
        REPORT = "report", _("Report")

    team = models.ForeignKey(Team, models.CASCADE, related_name="attachments")
    # Named by the team: which final counts depends on the private labels.
    submission = models.ForeignKey(Submission, models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(Enrolment, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    name = models.CharField(max_length=200)
    file = models.FileField(max_length=200)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    shared = models.BooleanField(default=False)  # with the class, after the end
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
