from django.utils import timezone

from runs.models import Survey
from runs.selectors.limits import site_sandbox
from scoring.sandbox.environment import survey


def take_survey() -> None:
    environment = survey(site_sandbox())
    found = {
        "problem": environment.problem and environment.problem.to_json(),
        # Lists, because PostgreSQL reorders an object's keys.
        "languages": [
            [language, installed.version, list(installed.packages.items())]
            for language, installed in environment.languages.items()
        ],
    }
    now = timezone.now()
    fields = {"found": found, "checked_at": now, "asked_at": now}
    Survey.objects.update_or_create(pk=1, defaults=fields)
