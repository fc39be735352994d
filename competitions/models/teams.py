from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from competitions.models.competition import Competition, between
from courses.models import Enrolment


class Team(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="teams")
    name = models.CharField(_("team name"), max_length=60)
    pseudonym = models.CharField(max_length=60)
    disqualified = models.BooleanField(default=False)
    # Uploads of teams that its members have left. They still count against its limits.
    inherited = models.ManyToManyField("Submission", related_name="heirs")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("competition", Lower("name"), name="one_team_a_name"),
            models.UniqueConstraint("competition", "pseudonym", name="one_team_a_pseudonym"),
        ]

    def __str__(self) -> str:
        return self.name


class Member(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="members")
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="memberships")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["competition", "enrolment"], name="one_team_a_student")
        ]

    def __str__(self) -> str:
        return str(self.enrolment)


class TeamInvitation(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="invitations")
    invited = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    sender = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "invited"], name="one_invitation")]

    def __str__(self) -> str:
        return f"invitation {self.pk}"


class Extension(models.Model):
    """More time or attempts for a team, or for a student and whichever team they are in."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="extensions")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, null=True, related_name="+")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="extensions")
    closes_at = models.DateTimeField(_("new deadline"), null=True, blank=True)
    extra_attempts = models.PositiveIntegerField(
        _("extra attempts"),
        default=0,
        validators=between(0, 10_000),
        help_text=_("Each can be used once, when the daily or total limit has run out."),
    )
    extra_daily = models.PositiveIntegerField(
        _("extra attempts every day"), default=0, validators=between(0, 10_000)
    )
    reason = models.CharField(_("reason"), max_length=500, help_text=_("Only staff see this."))
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(enrolment=None) ^ models.Q(team=None), name="student_or_team"
            )
        ]

    def __str__(self) -> str:
        return str(self.team or self.enrolment)
