from datetime import datetime

from django.db.models import QuerySet
from ninja import Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from accounts.models import Token, User
from accounts.requests import SignedInRequest
from accounts.services import links, mail, passwords, tokens, users
from common.schemas import Id, Text

router = Router()


class AccountOut(Schema):
    id: int
    email: str
    email_verified: bool
    name: str
    is_instructor: bool
    is_admin: bool
    is_active: bool


class NameIn(Schema):
    name: Text


class PasswordIn(Schema):
    current: Text
    password: Text


class TokenOut(Schema):
    id: int
    name: str
    ending: str
    created_at: datetime


class NewTokenOut(Schema):
    id: int
    token: str


@router.get("/me", response=AccountOut)
def get_me(request: SignedInRequest) -> User:
    return request.user


@router.patch("/me", response=AccountOut)
def rename_me(request: SignedInRequest, body: NameIn) -> User:
    users.rename(request.user, body.name)
    return request.user


@router.post("/me/password", response={204: None})
def change_password(request: SignedInRequest, body: PasswordIn) -> Status[None]:
    passwords.change_password(request.user, body.current, body.password)
    return Status(204, None)


@router.post("/me/confirmation", response={202: None})
def send_confirmation(request: SignedInRequest) -> Status[None]:
    """Mail a link that confirms the account's address."""
    mail.send_confirmation(request.user)
    return Status(202, None)


@router.post("/link/confirm/{key}", response=AccountOut)
def confirm_email(request: SignedInRequest, key: str) -> User:
    links.confirm_email(request.user, key)
    return request.user


@router.get("/me/tokens", response=list[TokenOut])
@paginate(PageNumberPagination)
def list_tokens(request: SignedInRequest) -> QuerySet[Token]:
    return request.user.tokens.all()


@router.post("/me/tokens", response={201: NewTokenOut})
def create_token(request: SignedInRequest, body: NameIn) -> Status[NewTokenOut]:
    """The token is shown this once."""
    secret = tokens.create_token(request.user, body.name)
    return Status(201, NewTokenOut(id=tokens.find(secret).pk, token=secret))


@router.delete("/me/tokens/{token_id}", response={204: None})
def revoke_token(request: SignedInRequest, token_id: Id) -> Status[None]:
    tokens.revoke_token(request.user, token_id)
    return Status(204, None)
