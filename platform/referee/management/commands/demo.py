from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from accounts.models import User
from common.queue import SCORING
from competitions.work.runner import drain


class Command(BaseCommand):
    help = "Fill an empty site with a sample course. `serve --demo` runs this."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        sign_ins = settings.DATA_DIR / "demo-sign-ins.txt"
        if not User.objects.exists():
            from referee.demo.course import create_demo  # scikit-learn is slow to load

            with transaction.atomic():
                sign_ins.touch(0o600)
                sign_ins.write_text(create_demo())
            while drain(SCORING):
                pass
        elif not sign_ins.exists():
            raise CommandError("This site has accounts of its own, so the demo is not added.")
        self.stdout.write(sign_ins.read_text())
