from typing import Any

from django.core.files import File

from common import files
from common.queue import CODE
from competitions.access import CompetitionAccess
from competitions.services.jobs import request_job
from competitions.services.locking import changing
from runs.models import MetricDraft
from runs.selectors import environment
from scoring.sandbox.config import MB
from scoring.sandbox.custom import read_metric

LARGEST_MB = 20


def save_metric(
    access: CompetitionAccess, file: "File[Any]", higher_is_better: bool, reason: str = ""
) -> MetricDraft:
    """A worker tries it on the sample. If that succeeds, everything is rescored with it."""
    access.require_instructor()
    environment.require()
    files.check_size(file, LARGEST_MB * MB)
    name, source = files.clean_name(file.name), file.read()
    read_metric(name, source)
    draft = MetricDraft(
        competition=access.competition,
        name=name,
        source=source,
        higher_is_better=higher_is_better,
        reason=reason,
        author=access.enrolment,
    )
    draft.clean_fields(exclude=["errors", "public_score", "private_score"])
    with changing(access) as access:
        MetricDraft.objects.filter(competition=access.competition).delete()
        draft.save()
        request_job(access.competition, "metric", queue=CODE, pk=draft.pk)
    return draft
