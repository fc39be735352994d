from typing import TYPE_CHECKING
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from courses.models import Course

if TYPE_CHECKING:
    from competitions.models.data import Solution


def between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Kind(models.TextChoices):
    FILE = "file", _("A file of predictions")
    CODE = "code", _("Code, which Referee runs on the hidden test set")


class Competition(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="competitions")
    slug = models.SlugField(
        _("short name"),
        unique=True,
        help_text=_("Used in the address and in commands. It cannot be changed later."),
        error_messages={"unique": _("Another competition on this site has this short name.")},
    )
    title = models.CharField(_("title"), max_length=200)
    description = models.TextField(
        _("description"),
        blank=True,
        max_length=100_000,
        help_text=_("Markdown, with maths between dollar signs: $y = f(x)$."),
    )
    kind = models.CharField(_("students submit"), max_length=8, choices=Kind, default=Kind.FILE)
    published = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    opens_at = models.DateTimeField(
        _("opens"), null=True, blank=True, help_text=_("Leave empty to open when published.")
    )
    closes_at = models.DateTimeField(_("deadline"))
    late_hours = models.PositiveIntegerField(
        _("late window, in hours"),
        default=0,
        validators=between(0, 24 * 365),
        help_text=_(
            "Uploads are accepted as late for this long. It holds back the reveal. "
            "Set the penalty in the grading scheme."
        ),
    )
    reveal_at = models.DateTimeField(
        _("reveal no earlier than"),
        null=True,
        blank=True,
        help_text=_("Private scores also wait for the deadline, extensions and the late window."),
    )
    reveal_held = models.BooleanField(_("hold the reveal until I release it"), default=False)

    daily_limit = models.PositiveIntegerField(
        _("attempts a day"), default=5, validators=between(1, 1_000_000)
    )
    total_limit = models.PositiveIntegerField(
        _("attempts in total"),
        null=True,
        blank=True,
        validators=between(1, 1_000_000),
        help_text=_("Leave empty for no limit."),
    )
    final_selections = models.PositiveIntegerField(
        _("final submissions"),
        default=2,
        validators=between(1, 100),
        help_text=_("A team picks this many; its best private score among them counts."),
    )
    max_team_size = models.PositiveIntegerField(
        _("largest team"), default=1, validators=between(1, 100)
    )
    team_deadline = models.DateTimeField(
        _("team deadline"),
        null=True,
        blank=True,
        help_text=_("Leave empty to let teams form until the deadline."),
    )
    attachments_until = models.DateTimeField(
        _("deadline for code and reports"),
        null=True,
        blank=True,
        help_text=_("Leave empty to take them for as long as uploads."),
    )

    decimals = models.PositiveIntegerField(
        _("decimals shown"), default=5, validators=between(0, 12)
    )
    pseudonyms = models.BooleanField(
        _("show classmates pseudonyms instead of team names"), default=False
    )
    ladder = models.BooleanField(
        _("use the Ladder"),
        default=False,
        help_text=_(
            "A team's public score moves only when it improves significantly, so that the board "
            "cannot be climbed by trial and error."
        ),
    )
    irreducible_error = models.FloatField(
        _("irreducible error"),
        null=True,
        blank=True,
        help_text=_("If you know the best score that any rule can expect, the board marks it."),
    )
    practice_private = models.BooleanField(
        _("show private scores for practice uploads"),
        default=False,
        help_text=_("Leave this off if you will use the test set again."),
    )
    solution_published = models.BooleanField(
        _("publish the solution after the reveal"),
        default=False,
        help_text=_("Students can then download the test labels."),
    )

    # Null only inside the transaction that creates the competition.
    current_solution = models.ForeignKey("Solution", models.SET_NULL, null=True, related_name="+")
    # The version that everything is being rescored with, until the board switches over.
    next_solution = models.ForeignKey("Solution", models.SET_NULL, null=True, related_name="+")
    # Where Referee made the split: the labelled table and the SplitPlan, whose seed is secret.
    source = models.ForeignKey("SourceTable", models.SET_NULL, null=True, related_name="+")
    split = models.JSONField(default=dict)
    generator = models.JSONField(null=True)  # how simulated data was drawn; secret too
    report = models.JSONField(default=dict)  # the check of the data, for instructors

    # Kept by the services, so that a page knows the state of play from this row alone.
    revision = models.UUIDField(default=uuid4)  # changes whenever a board may have
    extended_until = models.DateTimeField(null=True)
    final_unscored = models.BooleanField(default=False)  # a final lacks its private score
    reopened_at = models.DateTimeField(null=True)  # private scores had been seen by then

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.slug])

    @property
    def solution(self) -> "Solution":
        assert self.current_solution is not None
        return self.current_solution


# What an instructor may change, in a page, the API or a copy for next term.
SETTINGS = (
    "title",
    "description",
    "kind",
    "opens_at",
    "closes_at",
    "late_hours",
    "reveal_at",
    "reveal_held",
    "daily_limit",
    "total_limit",
    "final_selections",
    "max_team_size",
    "team_deadline",
    "attachments_until",
    "decimals",
    "pseudonyms",
    "ladder",
    "irreducible_error",
    "practice_private",
    "solution_published",
)
