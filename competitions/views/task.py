"""What a student reads first: the task and its data."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.utils.translation import gettext

from accounts.requests import SignedInRequest
from competitions.access import CompetitionAccess
from competitions.models import Kind, TeamInvitation
from competitions.selectors.data import files_for, metric_text, payoff_of
from competitions.selectors.starters import starter_task
from competitions.services import teams
from competitions.views.frame import open_page, render_page
from courses.selectors import announcements
from scoring.sandbox.starters import starter


@login_required
def overview(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    solution = access.competition.solution
    context = {
        "solution": solution,
        "secondary": [metric_text(name) for name in solution.secondary],
        "payoff": payoff_of(solution),
        "announcements": announcements.latest(access, slug),
        "invitation": _invitation(access),
    }
    return render_page(request, access, "competitions/overview.html", context)


def _invitation(access: CompetitionAccess) -> TeamInvitation | None:
    """Nothing is mailed, so the first page has to say that a classmate is waiting."""
    if access.is_staff or access.competition.max_team_size == 1:
        return None
    found = teams.invitations_of(access).filter(invited=access.enrolment).first()
    return found if found and not teams.is_locked(access, access.team) else None


@login_required
def data(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    context: dict[str, object] = {"files": files_for(access)}
    if access.sees_task and access.competition.kind == Kind.FILE:
        task = starter_task(access.competition)
        context["python"] = starter("starter.py", task, gettext).decode()
        context["r"] = starter("starter.R", task, gettext).decode()
    return render_page(request, access, "competitions/data.html", context)
