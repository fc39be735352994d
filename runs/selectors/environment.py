"""Whether code can run on this site, and with which languages, as its code worker reports."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from common.queue import CODE, enqueue
from common.refusals import Unavailable, say
from runs import tasks
from runs.models import Survey
from scoring.messages import Message
from scoring.sandbox.environment import Installed

# A sandbox that is off is looked at again sooner, since someone may be turning it on.
FRESH_FOR, FRESH_WHILE_OFF = timedelta(minutes=10), timedelta(seconds=15)


@dataclass(frozen=True)
class Reported:
    """With no `checked_at`, no code worker has reported yet, and work waits for one."""

    languages: dict[str, Installed]
    problem: Message | None = None
    checked_at: datetime | None = None


def current() -> Reported:
    """Also asks the code worker to look again, if its report is old."""
    survey, _created = Survey.objects.get_or_create(pk=1)
    found, now = survey.found or {"problem": None, "languages": []}, timezone.now()
    if now - survey.asked_at > (FRESH_FOR if found["languages"] else FRESH_WHILE_OFF):
        Survey.objects.update(asked_at=now)
        enqueue(tasks.survey, queue=CODE)
    languages = {
        name: Installed(version, dict(packages)) for name, version, packages in found["languages"]
    }
    problem = found["problem"] and Message.from_json(found["problem"])
    return Reported(languages, problem, survey.checked_at)


def require() -> None:
    if problem := current().problem:
        raise Unavailable(say(problem))
