from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from accounts.services import links, users


class Command(BaseCommand):
    help = (
        "Create accounts, and print a single-use link for each to set its password, in order. "
        "An account that exists keeps its rights and gets a new link."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("emails", nargs="+", metavar="EMAIL")
        parser.add_argument("--instructor", action="store_true", help="can create courses")
        parser.add_argument("--admin", action="store_true", help="manages every account")

    def handle(self, *, emails: list[str], instructor: bool, admin: bool, **options: Any) -> None:
        try:
            with transaction.atomic():
                accounts = [users.grant(email, instructor, admin) for email in emails]
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        for user in accounts:
            link = links.password_link(user)
            self.stdout.write(f"{user.email}\n  {link}" if self.stdout.isatty() else link)
