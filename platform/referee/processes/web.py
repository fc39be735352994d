"""The web server: gunicorn, on a socket that outlives it."""

import os
import shutil
import socket
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.contrib.staticfiles.management.commands import collectstatic
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import CommandError, call_command
from gunicorn.app.base import BaseApplication
from whitenoise.storage import CompressedStaticFilesStorage

from accounts.services.links import first_admin_link
from referee.environment import ADDRESS_FILE
from referee.web.turns import taking_turns

THREADS = 400  # started as needed; most of them only wait for a slow network


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")


def listen(host: str, port: int) -> socket.socket:
    """Open the port first: a busy one is reported at once, and early visitors wait their turn."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from error
    # gunicorn sets this too late for early visitors, whose every reply would then wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if "REFEREE_URL" not in os.environ:
        _adopt_address(host, listener.getsockname()[1])
    return listener


def _adopt_address(host: str, port: int) -> None:
    everywhere = host in ("0.0.0.0", "::", "")
    name = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
    settings.REFEREE_URL = f"http://{name}:{port}"
    settings.CSRF_TRUSTED_ORIGINS = [settings.REFEREE_URL]
    # Links are made from REFEREE_URL, never from the Host header, so any name is safe to answer.
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "*" if everywhere else name]
    (settings.DATA_DIR / ADDRESS_FILE).write_text(settings.REFEREE_URL)


def invite_first_admin() -> None:
    if link := first_admin_link():
        print(f"Create the administrator with this single-use link:\n{link}", flush=True)


def collect_static_files() -> None:
    """Copy and compress them, once for each version."""
    root = Path(str(settings.STATIC_ROOT))
    if root.is_dir():
        return
    shutil.rmtree(root.parent, ignore_errors=True)
    root.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        command = collectstatic.Command()
        command.storage = CompressedStaticFilesStorage(location=Path(folder, "static"))
        call_command(command, interactive=False, verbosity=0, ignore=["*.map", "redoc*"])
        Path(folder, "static").rename(root)


class Server(BaseApplication):
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener.fileno()}",
            "workers": settings.WEB_PROCESSES,
            "worker_class": "gthread",
            "threads": THREADS,
            "keepalive": 130,  # longer than proxies keep theirs: Caddy waits 120 s
            "graceful_timeout": 4,
            "control_socket_disable": True,
            "loglevel": "warning",
            "proc_name": "referee",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return taking_turns(WSGIHandler())


def run(listener: socket.socket) -> None:
    Server(listener).run()
