"""All the teams, for staff."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import page_of, posted, searched, typed
from competitions.access import open_competition
from competitions.forms.playing import TeamNameForm
from competitions.forms.teams import AssignmentForm
from competitions.selectors.teams import teams_for
from competitions.services import assignments, review
from competitions.services.teams import rename_as_staff
from competitions.views.frame import render_page


@login_required
def teams(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    found = teams_for(access, text := searched(request))
    form = AssignmentForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            moved = assignments.assign_from_file(access, form.cleaned_data["file"])
            messages.success(request, _("Students who changed team: %(count)d.") % {"count": moved})
            return redirect("teams", slug)
    context = {"page": page_of(request, found), "q": text, "form": form}
    return render_page(request, access, "competitions/staff/teams.html", context)


@login_required
def change_team(request: SignedInRequest, slug: str, team_id: int) -> HttpResponse:
    access = open_competition(request.user, slug)
    team = get_object_or_404(teams_for(access), pk=team_id)
    form = TeamNameForm(**posted(request, "rename"), initial={"name": team.name})
    if form.is_valid():
        with shown_on(form):
            rename_as_staff(access, team_id, form.cleaned_data["name"])
            return redirect("change_team", slug, team_id)
    if "disqualified" in request.POST:
        out = typed(request, "disqualified") == "yes"
        review.set_disqualified(access, team_id, out, typed(request, "reason"))
        return redirect("change_team", slug, team_id)
    context = {"team": team, "form": form}
    return render_page(request, access, "competitions/staff/team.html", context, tab="teams")
