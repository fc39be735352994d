"""The `referee-server` command."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "referee.settings")
    execute_from_command_line(sys.argv)
    return 0
