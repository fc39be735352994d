"""The client and its instructions are open to all, since pip does not sign in."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse

from competitions.access import CompetitionAccess
from terminal.snippets import install_line, snippets_for
from terminal.wheel import client_wheel


def _wheel_url() -> str:
    return settings.REFEREE_URL + reverse("client_wheel", args=[client_wheel().name])


def instructions(request: HttpRequest) -> HttpResponse:
    context = {
        "install": install_line(),
        "alone": f"pipx install {_wheel_url()}",
        "login": f"referee login {settings.REFEREE_URL}",
    }
    return render(request, "terminal/instructions.html", context)


def requirements(request: HttpRequest) -> HttpResponse:
    return HttpResponse(f"{_wheel_url()}\n", "text/plain; charset=utf-8")


def wheel(request: HttpRequest, name: str) -> HttpResponse:
    if name != client_wheel().name:
        raise Http404
    return HttpResponse(client_wheel().content, "application/zip")


def panel(request: HttpRequest, access: CompetitionAccess) -> str:
    if not access.sees_task:
        return ""
    return render_to_string("terminal/panel.html", {"snippets": snippets_for(access)})
