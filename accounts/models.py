from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class User(AbstractBaseUser):
    """Unverified accounts may share an address, so that typing one never blocks its owner."""

    email = models.EmailField(_("email"), db_index=True)  # in lower case
    name = models.CharField(_("name"), max_length=150, blank=True)
    # False while the address is only something that its holder typed.
    email_verified = models.BooleanField(default=False)
    is_instructor = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "id"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["email"], condition=models.Q(email_verified=True), name="one_owner_an_email"
            )
        ]

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def may_create_courses(self) -> bool:
        return self.is_instructor or self.is_admin


class Token(models.Model):
    """An API token. Only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Attempt(models.Model):
    """A recent try at something rate-limited. In the database, every web process sees it."""

    bucket = models.CharField(max_length=64, db_index=True)
    network_address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"attempt {self.pk}"


class Letter(models.Model):
    """Mail that waits for a worker. Its row is deleted once the mail server has taken it."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    # When a worker may take it. Empty once it has been given up.
    ready_at = models.DateTimeField(default=timezone.now, null=True, db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)
    fault = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"letter {self.pk}"
