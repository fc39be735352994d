"""What every page needs around its view."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from common.refusals import REFUSALS, reasons, status_of
from common.requests import came_from


class PageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # A view activates its course's zone; the thread's next request must not inherit it.
        with timezone.override(None):
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Show a refused button's reason on the page that the button was on."""
        if not isinstance(error, REFUSALS):
            return None
        if request.method == "POST" and (back := came_from(request)):
            for reason in reasons(error):
                messages.error(request, reason)
            return redirect(back)
        return render(request, "403.html", {"reasons": reasons(error)}, status=status_of(error))
