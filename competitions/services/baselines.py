"""Named predictions from the instructor. They show on the boards and take no rank."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from common import files
from competitions.access import CompetitionAccess
from competitions.hooks import baseline_leaving
from competitions.models import CUSTOM, Kind, Submission
from competitions.rules.file_roles import is_table
from competitions.selectors.keys import key_of
from competitions.services import standings
from competitions.services.locking import changing
from competitions.services.preparing import latest_solution
from competitions.services.retries import requeue
from competitions.services.uploads import Upload, received
from competitions.work.scoring import folder_of
from courses import audit
from scoring.judge import read_predictions
from scoring.messages import Message

MAX_BASELINES = 50


def set_baseline(
    access: CompetitionAccess,
    name: str,
    file: "File[Any]",
    train_file: "File[Any] | None" = None,
    complexity: str = "",
) -> Submission:
    """Add a baseline, or give the one of this name new predictions."""
    access.require_instructor()
    name = " ".join(name.split())
    if not 0 < len(name) <= 60:
        raise ValidationError({"name": _("Give the baseline a name of up to 60 characters.")})
    is_code = access.competition.kind == Kind.CODE and not is_table(file.name or "")
    upload = Upload(file, train_file=train_file, complexity=complexity)
    with files.Batch(folder_of(access.competition)) as batch:
        baseline = received(access, upload, batch, is_code)
        solution = latest_solution(access.competition)
        if solution and solution.metric != CUSTOM and not is_code:
            read_predictions(key_of(solution), files.read(baseline.file))
        baseline.role, baseline.name, baseline.charged = Submission.Role.BASELINE, name, False
        with _changing_baselines(access) as access:
            _put(access, baseline)
    baseline.refresh_from_db()
    return baseline


def _put(access: CompetitionAccess, baseline: Submission) -> None:
    existing = access.competition.submissions.filter(role=Submission.Role.BASELINE)
    if old := existing.filter(name=baseline.name).first():
        baseline.pk, baseline._state.adding = old.pk, False
        _discard_files(old)
    elif existing.count() > MAX_BASELINES:
        raise ValidationError(_("A competition can have 50 baselines."))
    baseline.save()
    requeue(access.competition, baseline)
    audit.record(access, Message("Set the baseline “%(name)s”.", {"name": baseline.name}))


def remove_baseline(access: CompetitionAccess, baseline_id: int) -> None:
    access.require_instructor()
    with _changing_baselines(access) as access:
        named = access.competition.submissions.filter(role=Submission.Role.BASELINE, constant=False)
        baseline = get_object_or_404(named, pk=baseline_id)
        baseline_leaving.send(Submission, baseline=baseline)
        audit.record(access, Message("Removed the baseline “%(name)s”.", {"name": baseline.name}))
        _discard_files(baseline)
        baseline.delete()


@contextmanager
def _changing_baselines(access: CompetitionAccess) -> Iterator[CompetitionAccess]:
    with changing(access) as access:
        yield access
        standings.refresh_baselines(access.competition)


def _discard_files(baseline: Submission) -> None:
    keys = map(str, (baseline.file, baseline.output, baseline.train_file))
    transaction.on_commit(partial(files.discard, *keys))
