from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.models import User
from accounts.services import tokens


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.owner_of(token.strip()):
            request.user = user
        return user
