from django.http import HttpRequest
from ninja import Router
from ninja.security import HttpBearer

router = Router()


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> None:
        return None
