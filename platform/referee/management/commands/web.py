from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.core.management import BaseCommand

from referee.processes import web
from referee.processes.preload import preload
from referee.processes.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run the web server alone. Run `migrate` first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_arguments(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        listener = web.listen(host, port)
        supervisor = Supervisor()
        preload()
        supervisor.finish(
            {"set-up": web.invite_first_admin, "static files": web.collect_static_files}
        )
        supervisor.keep_running({"web": partial(web.run, listener)})
