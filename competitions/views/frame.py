"""The frame around every page of a competition: title, tabs, deadline and attempts."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.requests import SignedInRequest
from competitions.access import CompetitionAccess, open_competition
from competitions.hooks import Tab, registry
from competitions.rules import calendar
from competitions.selectors.data import ranking_metric
from competitions.selectors.situation import situation_of


def _student(access: CompetitionAccess) -> bool:
    return not access.is_staff


def _instructor(access: CompetitionAccess) -> bool:
    return access.is_instructor


TABS = [
    Tab(_("Overview"), "competition", 10),
    Tab(_("Data"), "data", 20),
    Tab(_("Leaderboard"), "leaderboard", 30),
    Tab(_("Submissions"), "submissions", 40, shown=_student),
    Tab(_("Submissions"), "review_list", 40, shown=lambda access: access.is_staff),
    Tab(_("Team"), "team", 50, shown=_student),
    Tab(_("Teams"), "teams", 30, staff=True),
    Tab(_("Extensions"), "extensions", 40, staff=True),
    Tab(_("Data and check"), "manage", 70, staff=True, shown=_instructor),
    Tab(_("Scoring"), "scoring", 80, staff=True, shown=_instructor),
    Tab(_("Settings"), "competition_settings", 90, staff=True, shown=_instructor),
]


def open_page(request: SignedInRequest, slug: str) -> CompetitionAccess:
    """For a page that students read. Staff get the student's view of it with `?as=student`."""
    access = open_competition(request.user, slug)
    return access.as_student() if access.is_staff and request.GET.get("as") else access


@lru_cache(maxsize=4096)
def address(route: str, slug: str) -> str:
    return reverse(route, args=[slug])


def render_page(
    request: SignedInRequest,
    access: CompetitionAccess,
    template: str,
    context: Mapping[str, Any] | None = None,
    *,
    tab: str = "",
    status: int = 200,
) -> HttpResponse:
    """`template` extends competitions/base.html. `tab` is the route of the tab to mark."""
    competition = access.competition
    tab = tab or (request.resolver_match.url_name if request.resolver_match else "") or ""
    previewing = not access.enrolment.pk
    rows: dict[bool, list[tuple[object, str, bool]]] = {False: [], True: []}
    for one in sorted([*TABS, *registry.tabs], key=lambda one: one.order):
        if (access.is_staff or not one.staff) and one.shown(access):
            link = address(one.route, competition.slug) + "?as=student" * previewing
            rows[one.staff].append((one.label, link, one.route == tab))
    frame = {
        "access": access,
        "competition": competition,
        "metric": ranking_metric(competition.solution),
        "situation": situation_of(access),
        "reveal_time": calendar.reveal_time(competition),
        "tabs": rows[False],
        "staff_tabs": rows[True],
        "previewing": previewing,
    }
    return render(request, template, {**frame, **(context or {})}, status=status)
