"""Reading and marking, one team after another."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.requests import page_of, posted, searched
from competitions.access import CompetitionAccess, open_competition
from competitions.models import Team
from competitions.selectors.boards import members_by_team
from competitions.selectors.submissions import entries, filtered
from competitions.views.frame import render_page
from grading.forms.marks import MarksForm
from review.forms import AttachForm
from review.selectors.attachments import managed
from review.selectors.copies import cases
from review.selectors.desk import piles
from review.views.attachments import reader

HISTORY_SHOWN = 50


@login_required
def desk(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    search, only = searched(request), request.GET.get("only")
    found = piles(access, search)
    unmarked = [pile for pile in found if pile.unmarked]
    empty = [pile for pile in found if not pile.reports + pile.code]
    page = page_of(request, {"unmarked": unmarked, "empty": empty}.get(only or "", found))
    members = members_by_team(access, [pile.team_id for pile in page])
    context = {
        "page": page,
        "rows": [(pile, members[pile.team_id]) for pile in page],
        "search": search,
        "only": only,
        "counts": {"all": len(found), "unmarked": len(unmarked), "empty": len(empty)},
        "marking": any(pile.marks_wanted for pile in found),
        "start": next(iter(unmarked or found), None),
    }
    return render_page(request, access, "review/desk.html", context)


def _open_team(request: SignedInRequest, slug: str, team_id: int) -> tuple[CompetitionAccess, Team]:
    access = open_competition(request.user, slug)
    access.require_staff()
    return access, get_object_or_404(access.competition.teams, pk=team_id)


def _place_in_pile(access: CompetitionAccess, team: Team) -> dict[str, Any]:
    found = piles(access)
    place = next(n for n, pile in enumerate(found) if pile.team_id == team.pk)
    later = found[place + 1 :]
    return {
        "pile": found[place],
        "place": place + 1,
        "total": len(found),
        "previous": found[place - 1] if place else None,
        "next": later[0] if later else None,
        "next_unmarked": next((pile for pile in [*later, *found[:place]] if pile.unmarked), None),
    }


@login_required
def desk_team(request: SignedInRequest, slug: str, team_id: int) -> HttpResponse:
    access, team = _open_team(request, slug, team_id)
    form = MarksForm(access, team, **posted(request))
    context = _place_in_pile(access, team)
    if request.method == "POST" and form.save():
        messages.success(request, _("Saved the marks of %(team)s.") % {"team": team.name})
        if "next" not in request.POST:
            return redirect(request.get_full_path())
        if context["next"]:
            return redirect("desk_team", slug, context["next"].team_id)
        return redirect("desk", slug)
    attachments = list(managed(access).filter(team=team))
    asked = [one for one in attachments if str(one.pk) == request.GET.get("file")]
    if shown := next(iter(asked or attachments), None):
        context |= reader(request, shown)
    history = filtered(access, team_id=team.pk)
    context |= {
        "team": team,
        "members": members_by_team(access, [team.pk])[team.pk],
        "attachments": attachments,
        "shown": shown,
        "marks_form": form,
        "attach_form": AttachForm(access, team),
        "history": entries(access, history[:HISTORY_SHOWN]),
        "uploads": history.count(),
        "cases": [case for case in cases(access, team) if case.state != "dismissed"],
    }
    return render_page(request, access, "review/desk_team.html", context, tab="desk")


@login_required
@require_POST
def attach_for_team(request: SignedInRequest, slug: str, team_id: int) -> HttpResponse:
    access, team = _open_team(request, slug, team_id)
    form = AttachForm(access, team, **posted(request))
    if not form.save():
        for errors in form.errors.values():
            messages.error(request, " ".join(map(str, errors)))
    return redirect("desk_team", slug, team_id)
