from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest

from accounts.models import User


class EmailBackend(BaseBackend):
    def authenticate(
        self, request: HttpRequest | None, email: str = "", password: str = "", **kwargs: Any
    ) -> User | None:
        """Where several accounts share an address, the password tells which is meant."""
        accounts = User.objects.filter(email=email.strip().lower(), is_active=True)
        candidates = list(accounts.order_by("-email_verified", "id"))
        if not candidates:
            make_password(password)  # an unknown address takes as long as a known one
        return next((user for user in candidates if user.check_password(password)), None)

    def get_user(self, user_id: Any) -> User | None:
        try:
            return User.objects.get(pk=user_id, is_active=True)
        except User.DoesNotExist:
            return None
