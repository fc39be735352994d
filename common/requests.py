"""Small things that views do with a request."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

T = TypeVar("T")
PAGE_SIZE = 50


def page_of(request: HttpRequest, rows: Sequence[T] | QuerySet[Any, T]) -> Page[T]:
    """The page named by `?page=`; components/pager.html links the others."""
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def posted(request: HttpRequest, action: str = "") -> dict[str, Any]:
    """Arguments that bind a form on POST. Among several forms, each posts its own `action`."""
    if request.method != "POST" or (action and request.POST.get("action") != action):
        return {}
    return {"data": request.POST, "files": request.FILES}


def typed(request: HttpRequest, name: str) -> str:
    """A posted text that has no form class. PostgreSQL cannot take a NUL."""
    return request.POST.get(name, "").replace("\0", "")


def searched(request: HttpRequest, name: str = "q") -> str:
    return request.GET.get(name, "").replace("\0", "").strip()[:200]


def number_in(request: HttpRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else None


def came_from(request: HttpRequest) -> str | None:
    """The page of this site that sent the request."""
    page = request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, request.get_host()) else None


def back(request: HttpRequest, route: str, *arguments: object) -> HttpResponse:
    """Return to the page that the button was on, or else to `route`."""
    page = came_from(request)
    return redirect(page) if page else redirect(route, *arguments)
