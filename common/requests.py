"""Small things that views do with a request."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

T = TypeVar("T")
PAGE_SIZE = 50


def page_of(request: HttpRequest, rows: Sequence[T] | QuerySet[Any, T]) -> Page[T]:
    """The page named by `?page=`; components/pager.html links the others."""
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def posted(request: HttpRequest) -> dict[str, Any]:
    """Arguments that bind a form on POST and leave it unbound otherwise."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}
