"""The home page and a course's page: where a person's competitions are listed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.requests import SignedInRequest
from competitions.access import competitions_of
from competitions.models import Competition
from competitions.rules import calendar
from competitions.selectors.data import ranking_metric
from competitions.selectors.situation import deadlines_of
from courses.access import open_course, seats_of
from courses.selectors import announcements
from courses.selectors.people import requests_of


def _cards(request: SignedInRequest, competitions: Iterable[Competition]) -> list[dict[str, Any]]:
    competitions, now = list(competitions), timezone.now()
    deadlines = deadlines_of(request.user, competitions)
    return [
        {
            "competition": one,
            "deadline": deadlines[one.pk],
            "phase": calendar.phase_at(one, deadlines[one.pk], now),
            "metric": ranking_metric(one.solution),
        }
        for one in competitions
    ]


@login_required
def home(request: SignedInRequest) -> HttpResponse:
    cards = defaultdict(list)
    for card in _cards(request, competitions_of(request.user)):
        cards[card["competition"].course_id].append(card)
    seats = seats_of(request.user).select_related("course").order_by("-course_id")
    context = {
        "courses": [(seat, cards[seat.course_id]) for seat in seats],
        "requests": requests_of(request.user),
    }
    return render(request, "competitions/home.html", context)


@login_required
def course(request: SignedInRequest, course: str) -> HttpResponse:
    access = open_course(request.user, course)
    context = {
        "access": access,
        "cards": _cards(request, competitions_of(request.user).filter(course=access.course)),
        "announcements": announcements.latest(access),
    }
    return render(request, "competitions/course.html", context)
