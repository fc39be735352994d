"""The `referee-server` command. It imports only what the chosen subcommand needs."""

import os
import sys
from pathlib import Path

USAGE = """\
Usage: referee-server COMMAND [--help]

  serve [--demo] [--host H] [--port P]        run the whole site
  adduser EMAIL... [--instructor] [--admin]   create accounts
  token EMAIL...                              print new API tokens
  score --solution FILE --metric NAME FILE... score files, with no site
  backup FILE, restore FILE                   the whole site, in one archive
  migrate, web, worker, sweeper, health       the parts of serve, one by one

Django's own commands work too: `referee-server help` lists them."""

_REAL_SERVICES = ("DATABASE_URL", "REDIS_URL", "REFEREE_S3_BUCKET", "REFEREE_MAIL_URL")


def main() -> int:
    command, *arguments = sys.argv[1:] or ["--help"]
    if command in ("-h", "--help"):
        print(USAGE)
        return 0
    if command == "--version":
        from importlib.metadata import version

        print(version("referee-server"))
        return 0
    if command == "score":
        from scoring.cli import main as score

        return score(arguments)
    if command == "serve" and "--demo" in arguments:
        _set_the_demo_apart()
    return _manage()


def _set_the_demo_apart() -> None:
    """Its made-up accounts must never reach a real site."""
    chosen = os.environ.get("REFEREE_DATA_DIR")
    os.environ["REFEREE_DATA_DIR"] = str(Path(chosen, "demo")) if chosen else "referee-demo"
    for name in _REAL_SERVICES:
        if os.environ.pop(name, None):
            print(f"The demo keeps to its own folder, and ignores {name}.", file=sys.stderr)


def _manage() -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "referee.settings")
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")  # the site's own processes already fill the cores
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    try:
        django.setup()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        print(error, file=sys.stderr)
        return 1
    except OperationalError as error:
        print(f"The database cannot be used: {error}", file=sys.stderr)
        return 1
    return 0
