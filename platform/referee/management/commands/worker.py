from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from common.queue import QUEUES
from referee.processes import worker
from referee.processes.preload import preload
from referee.processes.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run the Celery workers alone."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues", nargs="+", choices=QUEUES, default=QUEUES, help="default: all of them"
        )

    def handle(self, *, queues: list[str], **options: Any) -> None:
        preload()
        Supervisor().keep_running(worker.jobs(queues))
