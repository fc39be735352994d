import socket
from argparse import ArgumentParser
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.core.management import BaseCommand, CommandError

from referee.models import Heartbeat


class Command(BaseCommand):
    help = "Exit with 0 if this machine's web server, workers or sweeper are alive."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=["web", "worker", "sweeper"])
        parser.add_argument("--port", type=int, default=8000, help="the web server's")

    def handle(self, *, part: str, port: int, **options: Any) -> None:
        if not (_answers(port) if part == "web" else _beats(part)):
            raise CommandError(f"No sign of life from the {part} process.")
        self.stdout.write("ok")


def _answers(port: int) -> bool:
    web = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        web.request("GET", "/healthz")
        return web.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def _beats(part: str) -> bool:
    roles = set(Heartbeat.alive().filter(host=socket.gethostname()).values_list("role", flat=True))
    return Heartbeat.SWEEPER in roles if part == "sweeper" else bool(roles - {Heartbeat.SWEEPER})
