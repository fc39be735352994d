import sys
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import OperationalError

from common.queue import QUEUES
from referee import broker
from referee.processes import web, worker
from referee.processes.preload import preload
from referee.processes.supervisor import Supervisor


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the sweeper until Ctrl-C."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False  # --demo is looked for before the settings load
        parser.add_argument("--demo", action="store_true", help="a sample course, kept apart")
        web.add_arguments(parser)

    def handle(self, *, demo: bool, host: str, port: int, **options: Any) -> None:
        listener = web.listen(host, port)
        supervisor = Supervisor()
        preload()
        supervisor.finish(
            {"set-up": partial(self.prepare, demo), "static files": web.collect_static_files}
        )
        workers = worker.jobs(QUEUES, with_sweeper=True)
        supervisor.keep_running({"web": partial(web.run, listener), **workers})

    def prepare(self, demo: bool) -> None:
        try:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        except OperationalError as error:
            sys.exit(f"The database cannot be used: {error}")
        if path := settings.CELERY_BROKER_TRANSPORT_OPTIONS.get("path"):
            broker.connect(path).close()  # processes that create it together may collide
        if demo:
            call_command("demo")
        self.stdout.write(f"Referee is at {settings.REFEREE_URL}  (Ctrl-C stops it)")
        self.stdout.write(f"Its data folder is {settings.DATA_DIR}")
        if not demo:
            web.invite_first_admin()
