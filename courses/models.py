from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Course(models.Model):
    slug = models.SlugField(_("short name"), unique=True)
    name = models.CharField(_("name"), max_length=200)
    time_zone = models.CharField(_("time zone"), max_length=64)
    # The secret part of the join link; blank while there is none.
    join_key = models.CharField(max_length=32, blank=True, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    TA = "ta", _("TA")
    INSTRUCTOR = "instructor", _("Instructor")


class Enrolment(models.Model):
    """A seat in a course. It has no user until someone claims it with proof."""

    class Status(models.TextChoices):
        ACTIVE = "active", _("Enrolled")
        REQUESTED = "requested", _("Asked to join")
        DROPPED = "dropped", _("Dropped")

    course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="enrolments"
    )
    role = models.CharField(max_length=16, choices=Role, default=Role.STUDENT)
    status = models.CharField(max_length=16, choices=Status, default=Status.ACTIVE)
    name = models.CharField(_("name"), max_length=200, blank=True)
    # The roster's address, or else that of the account that claimed the seat.
    email = models.EmailField(_("email"), blank=True, db_index=True)
    # True when the address is only what the seat's holder typed.
    email_typed = models.BooleanField(default=False)
    student_id = models.CharField(_("student id"), max_length=64, blank=True)
    lms_id = models.CharField(_("LMS id"), max_length=64, blank=True)
    lms_login = models.CharField(_("LMS login"), max_length=254, blank=True)
    # As the LMS writes it: Canvas has "Surname, Given name".
    lms_name = models.CharField(_("name in the LMS"), max_length=200, blank=True)
    section = models.CharField(_("section"), max_length=200, blank=True)
    # Invitations carry this number, so raising it cancels those handed out.
    invitation_round = models.PositiveIntegerField(default=0)
    # Set on a dropped seat that keeps work which a merge could not move to its owner's seat.
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="former_seats"
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_seat_a_user")]

    def __str__(self) -> str:
        return self.name or self.email or self.student_id or self.lms_id or self.lms_login

    @property
    def address(self) -> str:
        """Canvas exports no email, but at many universities its login is the address."""
        return self.email or (self.lms_login.lower() if "@" in self.lms_login else "")


class AuditEvent(models.Model):
    """Who did what, when and why. Rows change only when a person's data is erased."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="events")
    # The competition's slug; blank for the course as a whole.
    competition = models.SlugField(blank=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    at = models.DateTimeField(default=timezone.now)
    action = models.JSONField()  # a stored Message
    reason = models.TextField(blank=True)
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    after = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"event {self.pk}"


class Announcement(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="announcements")
    # The competition's slug; blank for the course as a whole.
    competition = models.SlugField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    title = models.CharField(_("title"), max_length=200)
    body = models.TextField(_("message"), blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title
