from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from referee.archive.restore import restore


class Command(BaseCommand):
    help = "Fill an empty site from an archive that `backup` wrote. It never overwrites a site."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            restore(file)
        except OSError as error:
            raise CommandError(f"{file} was not restored: {error}") from error
        self.stdout.write(f"Restored {file}. Start the site, or restart it if it is running.")
