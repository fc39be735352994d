from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from referee.archive.backup import back_up


class Command(BaseCommand):
    help = "Write the whole site, database and files, to one archive. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.is_dir():
            raise CommandError(f"{file} is a folder. Name a file, such as {file / 'site.zip'}.")
        try:
            report = back_up(file)
        except OSError as error:
            raise CommandError(f"{file} was not written: {error}") from error
        size = file.stat().st_size / 2**20
        self.stdout.write(f"Wrote {file}: the database and {report.files} files, {size:.1f} MB.")
        if report.lost:
            raise CommandError(
                f"The file store has lost {len(report.lost)} files, so the archive lacks them "
                f"too. One is {min(report.lost)}."
            )
