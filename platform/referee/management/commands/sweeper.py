from typing import Any

from django.core.management import BaseCommand

from referee.processes import sweeper
from referee.processes.preload import preload
from referee.processes.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run the sweeper alone. A site needs one, and more do no harm."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        preload()
        Supervisor().keep_running({"sweeper": sweeper.run})
