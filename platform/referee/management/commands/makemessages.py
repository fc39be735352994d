"""Django's extraction, with our markers and a catalogue that changes only when a string does."""

import re
from pathlib import Path
from typing import Any

from django.core.management.commands import makemessages

NOT_THE_PRODUCT = ["benchmarks", "dist", "docs", "migrations", "referee-d*", "tests"]


class Command(makemessages.Command):
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=Message"]
    # A guessed translation of a changed sentence is too easily kept.
    msgmerge_options = ["--quiet", "--backup=none", "--update", "--no-fuzzy-matching"]

    def handle(self, *args: Any, **options: Any) -> None:
        options |= {"no_location": True, "no_obsolete": True, "no_wrap": True}
        options["ignore_patterns"] += NOT_THE_PRODUCT
        super().handle(*args, **options)

    def write_po_file(self, potfile: str, locale: str) -> None:
        template = Path(potfile)
        undated = re.sub(r'"POT-Creation-Date: .*\n', "", template.read_text("utf-8"), count=1)
        template.write_text(undated, "utf-8")
        super().write_po_file(potfile, locale)
