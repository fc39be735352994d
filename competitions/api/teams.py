"""Teams and extensions."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, File, Router, Schema, Status, UploadedFile
from ninja.pagination import PageNumberPagination, paginate

from accounts.requests import SignedInRequest
from common.schemas import Count, Id, Text
from competitions.access import open_competition
from competitions.models import Extension, Team
from competitions.selectors.teams import extensions_for, teams_for
from competitions.services import assignments, extensions, review, teams

router = Router(tags=["teams"])


class TeamOut(Schema):
    id: int
    name: str
    pseudonym: str
    disqualified: bool
    members: list[str]

    @staticmethod
    def resolve_members(team: Team) -> list[str]:
        return [member.enrolment.email or str(member) for member in team.members.all()]


class InvitationOut(Schema):
    id: int
    sender: str = Field(alias="sender.email")
    invited: str = Field(alias="invited.email")


class MyTeam(Schema):
    team: TeamOut | None
    locked: bool
    invitations: list[InvitationOut]


class Named(Schema):
    name: Text


class Invited(Schema):
    email: Text


class TeamPatch(Schema):
    name: Text | None = None
    disqualified: bool | None = None
    reason: Text = ""


class Assigned(Schema):
    student: Text = Field(description="An email, a student id or an LMS login.")
    team: Text


class Assignments(Schema):
    assignments: list[Assigned] = Field(max_length=20_000)
    reason: Text = ""


class Moved(Schema):
    moved: int


class ExtensionIn(Schema):
    enrolment_id: Id | None = Field(None, description="A member's id in the course.")
    team_id: Id | None = None
    closes_at: datetime | None = None
    extra_attempts: Count = 0
    extra_daily: Count = 0
    reason: Text


class ExtensionOut(ExtensionIn):
    id: int


@router.get("/competitions/{slug}/team", response=MyTeam)
def my_team(request: SignedInRequest, slug: str) -> dict[str, Any]:
    access = open_competition(request.user, slug)
    access.require_student()
    return {
        "team": access.team,
        "locked": teams.is_locked(access, access.team),
        "invitations": teams.invitations_of(access),
    }


@router.patch("/competitions/{slug}/team", response=MyTeam)
def rename_team(request: SignedInRequest, slug: str, body: Named) -> dict[str, Any]:
    teams.rename(open_competition(request.user, slug), body.name)
    return my_team(request, slug)


@router.post("/competitions/{slug}/team/leave", response=MyTeam)
def leave_team(request: SignedInRequest, slug: str) -> dict[str, Any]:
    teams.leave(open_competition(request.user, slug))
    return my_team(request, slug)


@router.post("/competitions/{slug}/team/invitations", response={201: InvitationOut})
def invite_to_team(request: SignedInRequest, slug: str, body: Invited) -> Status[Any]:
    return Status(201, teams.invite(open_competition(request.user, slug), body.email))


@router.post("/competitions/{slug}/team/invitations/{invitation_id}/accept", response=MyTeam)
def accept_invitation(request: SignedInRequest, slug: str, invitation_id: Id) -> dict[str, Any]:
    teams.accept(open_competition(request.user, slug), invitation_id)
    return my_team(request, slug)


@router.delete("/competitions/{slug}/team/invitations/{invitation_id}", response={204: None})
def drop_invitation(request: SignedInRequest, slug: str, invitation_id: Id) -> Status[None]:
    teams.drop_invitation(open_competition(request.user, slug), invitation_id)
    return Status(204, None)


@router.get("/competitions/{slug}/teams", response=list[TeamOut])
@paginate(PageNumberPagination)
def list_teams(request: SignedInRequest, slug: str, search: Text = "") -> QuerySet[Team]:
    return teams_for(open_competition(request.user, slug), search)


@router.post("/competitions/{slug}/assignments", response=Moved)
def assign_teams(request: SignedInRequest, slug: str, body: Assignments) -> dict[str, int]:
    rows = [
        assignments.Assignment(line, row.student, row.team)
        for line, row in enumerate(body.assignments, 1)
    ]
    return {"moved": assignments.assign(open_competition(request.user, slug), rows, body.reason)}


@router.post("/competitions/{slug}/assignments/file", response=Moved)
def assign_teams_from_file(
    request: SignedInRequest, slug: str, file: File[UploadedFile]
) -> dict[str, int]:
    """A table with the columns `team` and `email` or `student id`."""
    return {"moved": assignments.assign_from_file(open_competition(request.user, slug), file)}


@router.patch("/competitions/{slug}/teams/{team_id}", response=TeamOut)
def change_team(request: SignedInRequest, slug: str, team_id: Id, body: TeamPatch) -> Team:
    access = open_competition(request.user, slug)
    with transaction.atomic():
        if body.name is not None:
            teams.rename_as_staff(access, team_id, body.name)
        if body.disqualified is not None:
            review.set_disqualified(access, team_id, body.disqualified, body.reason)
    return get_object_or_404(teams_for(access), pk=team_id)


@router.get("/competitions/{slug}/extensions", response=list[ExtensionOut])
@paginate(PageNumberPagination)
def list_extensions(request: SignedInRequest, slug: str) -> QuerySet[Extension]:
    return extensions_for(open_competition(request.user, slug))


@router.post("/competitions/{slug}/extensions", response={201: ExtensionOut})
def grant_extension(request: SignedInRequest, slug: str, body: ExtensionIn) -> Status[Extension]:
    """A later deadline holds back the reveal for the whole class."""
    return Status(201, extensions.grant(open_competition(request.user, slug), **body.model_dump()))


@router.delete("/competitions/{slug}/extensions/{extension_id}", response={204: None})
def revoke_extension(
    request: SignedInRequest, slug: str, extension_id: Id, reason: Text = ""
) -> Status[None]:
    extensions.revoke(open_competition(request.user, slug), extension_id, reason)
    return Status(204, None)
