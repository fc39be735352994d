from datetime import datetime

from django.db.models import QuerySet
from ninja import Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from accounts import selectors
from accounts.api.me import AccountOut
from accounts.models import Letter, User
from accounts.requests import SignedInRequest
from accounts.services import administration
from common.schemas import Id, Text

router = Router()


class AccountIn(Schema):
    email: Text
    name: Text = ""
    is_instructor: bool = False


class RightsIn(Schema):
    is_instructor: bool | None = None
    is_admin: bool | None = None
    is_active: bool | None = None


class AddressIn(Schema):
    email: Text


class PasswordLinkOut(Schema):
    id: int
    link: str


class LetterOut(Schema):
    to: str
    subject: str
    fault: str
    created_at: datetime
    ready_at: datetime | None


@router.get("/users", response=list[AccountOut])
@paginate(PageNumberPagination)
def list_users(request: SignedInRequest, q: Text = "") -> QuerySet[User]:
    return selectors.accounts_for(request.user, q)


@router.post("/users", response={201: PasswordLinkOut})
def create_user(request: SignedInRequest, body: AccountIn) -> Status[PasswordLinkOut]:
    """The reply has the single-use link with which the owner sets a password."""
    user, link = administration.add_account(request.user, body.email, body.name, body.is_instructor)
    return Status(201, PasswordLinkOut(id=user.pk, link=link))


@router.get("/users/{user_id}", response=AccountOut)
def get_user(request: SignedInRequest, user_id: Id) -> User:
    return administration.open_account(request.user, user_id)


@router.patch("/users/{user_id}", response=AccountOut)
def update_user(request: SignedInRequest, user_id: Id, body: RightsIn) -> User:
    return administration.update_account(request.user, user_id, **body.model_dump())


@router.put("/users/{user_id}/address", response=AccountOut)
def confirm_address(request: SignedInRequest, user_id: Id, body: AddressIn) -> User:
    """Vouch that this address belongs to the account's holder."""
    return administration.confirm_address(request.user, user_id, body.email)


@router.post("/users/{user_id}/password-link", response=PasswordLinkOut)
def make_password_link(request: SignedInRequest, user_id: Id) -> PasswordLinkOut:
    return PasswordLinkOut(id=user_id, link=administration.reset_link(request.user, user_id))


@router.get("/unsent-mail", response=list[LetterOut])
@paginate(PageNumberPagination)
def list_unsent_mail(request: SignedInRequest) -> QuerySet[Letter]:
    """`ready_at` is the next try, or null once the mail is given up."""
    return selectors.unsent_letters(request.user)
