"""A student's own team."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted
from competitions.access import open_competition
from competitions.forms.playing import InviteForm, TeamNameForm
from competitions.rules import calendar
from competitions.selectors.situation import deadline_of
from competitions.services import teams
from competitions.views.frame import open_page, render_page


@login_required
def team(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug) if request.POST else open_page(request, slug)
    if access.is_staff:
        return redirect("teams", slug)
    mine = access.team
    naming = TeamNameForm(**posted(request, "rename"), initial={"name": mine.name if mine else ""})
    inviting = InviteForm(**posted(request, "invite"))
    if naming.is_valid():
        with shown_on(naming):
            teams.rename(access, naming.cleaned_data["name"])
            messages.success(request, _("The name was saved."))
            return redirect("team", slug)
    if inviting.is_valid():
        with shown_on(inviting):
            teams.invite(access, inviting.cleaned_data["email"])
            messages.success(request, _("Invited. They accept on their own Team page."))
            return redirect("team", slug)
    context = {
        "naming": naming,
        "inviting": inviting,
        "members": mine.members.select_related("enrolment") if mine else [],
        "invitations": teams.invitations_of(access),
        "locked": teams.is_locked(access, mine),
        "locks_at": calendar.teams_lock_at(access.competition, deadline_of(access)),
    }
    return render_page(request, access, "competitions/team.html", context)


@login_required
@require_POST
def answer(request: SignedInRequest, slug: str, invitation_id: int) -> HttpResponse:
    act = teams.accept if "accept" in request.POST else teams.drop_invitation
    act(open_competition(request.user, slug), invitation_id)
    return redirect("team", slug)


@login_required
@require_POST
def leave(request: SignedInRequest, slug: str) -> HttpResponse:
    teams.leave(open_competition(request.user, slug))
    return redirect("team", slug)
