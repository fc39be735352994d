from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import transaction

from accounts.models import User
from accounts.services import tokens, users


def _account(email: str) -> User:
    user = users.verified_account(email.strip().lower())
    if user is None:
        raise CommandError(f"No account has the confirmed address {email}. Create it with adduser.")
    if not user.is_active:
        raise CommandError(f"The account of {email} is blocked.")
    return user


class Command(BaseCommand):
    help = "Print a new API token for each account, one a line, in order."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("emails", nargs="+", metavar="EMAIL")

    def handle(self, *, emails: list[str], **options: Any) -> None:
        with transaction.atomic():
            secrets = [tokens.create_token(_account(email), "command line") for email in emails]
        self.stdout.write("\n".join(secrets))
