"""Creating a competition and changing it. A change is applied whole or not at all."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from common import files
from common.queue import BACKGROUND, CODE
from common.refusals import say
from competitions.access import CompetitionAccess
from competitions.hooks import registry
from competitions.models import CUSTOM, Competition, DataFile, Kind, Solution, Status, Submission
from competitions.rules import calendar
from competitions.rules.settings import apply_settings
from competitions.services import samples, standings
from competitions.services.jobs import request_job
from competitions.services.locking import changing, save
from competitions.services.preparing import (
    DataChange,
    Prepared,
    base_of,
    latest_solution,
    prepare_change,
)
from competitions.services.retries import requeue
from competitions.work import rescoring
from competitions.work.scoring import folder_of
from courses import audit
from courses.access import Access
from scoring.messages import Message

# Settings that decide which submissions stand for a team.
STANDING_SETTINGS = {"closes_at", "final_selections"}
# More changes, to be made in the same transaction.
Also = Callable[[CompetitionAccess], None]


def create_competition(
    access: Access,
    slug: str,
    settings: Mapping[str, Any],
    data: DataChange,
    *,
    publish: bool = False,
    despite_check: bool = False,
    also: Also = lambda access: None,
) -> CompetitionAccess:
    """`data` needs a solution and a metric."""
    access.require_instructor()
    competition = Competition(course=access.course, slug=slug, published=publish)
    apply_settings(competition, settings)
    with files.Batch(folder_of(competition)) as batch:
        prepared = prepare_change(competition, data, batch)
        if publish and not despite_check:
            _refuse_blocks(prepared.fields["report"], {})
        with transaction.atomic():
            try:
                competition.save()
            except IntegrityError:
                taken = _("Another competition on this site has this short name.")
                raise ValidationError({"slug": taken}) from None
            created = CompetitionAccess.of(access, competition)
            _apply(competition, prepared)
            _check_complete(competition)
            audit.record(created, Message("Created the competition."))
            also(created)
    return created


def update_competition(
    access: CompetitionAccess,
    settings: Mapping[str, Any] | None = None,
    data: DataChange | None = None,
    *,
    publish: bool | None = None,
    despite_check: bool = False,
    reason: str = "",
    also: Also = lambda access: None,
) -> CompetitionAccess:
    """A new solution, metric, training file or Ladder setting rescores everything."""
    access.require_instructor()
    settings = settings or {}
    planned = copy(access.competition)
    apply_settings(planned, settings)
    with files.Batch(folder_of(planned)) as batch:
        prepared = None
        if data or planned.ladder != access.competition.ladder:
            prepared = prepare_change(planned, data or DataChange(), batch)
        with changing(access) as access, watching_the_reveal(access):
            competition = access.competition
            if (competition.published if publish is None else publish) and not despite_check:
                report = prepared.fields["report"] if prepared else competition.report
                _refuse_blocks(report, competition.report if competition.published else {})
            changed = _change_settings(access, settings, publish, reason)
            if prepared:
                _record_data(access, prepared, reason)
                _apply(competition, prepared)
            if prepared or changed & {"kind", "published"}:
                _check_complete(competition)
            also(access)
    return access


def remove_data_file(access: CompetitionAccess, file_id: int) -> None:
    access.require_instructor()
    file = get_object_or_404(access.competition.files, pk=file_id, automatic=False)
    update_competition(access, data=DataChange(remove=[file.name]))


@contextmanager
def watching_the_reveal(access: CompetitionAccess) -> Iterator[None]:
    """If a change takes a reveal back, remember that private scores have been seen."""
    competition = access.competition
    was_revealed = calendar.is_revealed(competition, access.now)
    yield
    taken_back = was_revealed and not calendar.is_revealed(competition, access.now)
    if taken_back and competition.standings.exclude(team=None).exists():
        save(competition, reopened_at=access.now)
        audit.record(access, Message("Reopened the competition after private scores were shown."))


def _refuse_blocks(report: Mapping[str, Any], accepted: Mapping[str, Any]) -> None:
    blocks = [
        say(finding["message"])
        for finding in report["findings"]
        if finding["level"] == "block" and finding not in accepted.get("findings", [])
    ]
    if blocks:
        raise ValidationError([_("Students cannot be given this as it is."), *blocks])


def _change_settings(
    access: CompetitionAccess, settings: Mapping[str, Any], publish: bool | None, reason: str
) -> set[str]:
    competition = access.competition
    old = {name: getattr(competition, name) for name in [*settings, "published"]}
    apply_settings(competition, settings)
    competition.published = competition.published if publish is None else publish
    new = {name: now for name in old if (now := getattr(competition, name)) != old[name]}
    if not new:
        return set()
    if "kind" in new and competition.submissions.filter(role=Submission.Role.ENTRY).exists():
        raise ValidationError({"kind": _("This cannot change once students have submitted.")})
    save(competition, **new)
    if STANDING_SETTINGS & set(new):
        standings.refresh_teams(competition)
    action = Message("Changed the competition's settings.")
    if new.get("published"):
        action = Message("Published the competition.")
    before, after = ({name: _brief(side[name]) for name in new} for side in (old, new))
    audit.record(access, action, reason=reason, before=before, after=after)
    return set(new)


def _brief(value: object) -> object:
    return f"{value[:200]}…" if isinstance(value, str) and len(value) > 200 else value


def _check_complete(competition: Competition) -> None:
    solution = latest_solution(competition)
    if competition.published and solution and solution.metric == CUSTOM and not solution.scorer:
        raise ValidationError({"metric": _("A custom metric needs its script or notebook.")})
    if competition.kind != Kind.CODE:
        return
    registry.guarded().require()
    if competition.files.filter(role__in=[DataFile.Role.TRAIN, DataFile.Role.TEST]).count() < 2:
        raise ValidationError({"kind": _("Code needs a training file and a test file to run on.")})


def _described(solution: Solution) -> dict[str, Any]:
    return {
        "metric": solution.metric,
        "params": solution.params,
        "solution": solution.sha256[:12],
    }


def _record_data(access: CompetitionAccess, prepared: Prepared, reason: str) -> None:
    if prepared.added or prepared.removed:
        audit.record(
            access,
            Message("Changed the data files."),
            reason=reason,
            before={"files": ", ".join(file.name for file in prepared.removed)},
            after={"files": ", ".join(file.name for file in prepared.added)},
        )
    if prepared.solution:
        audit.record(
            access,
            Message("Changed the scoring, and had everything rescored."),
            reason=reason,
            before=_described(access.competition.solution),
            after=_described(prepared.solution),
        )


def _apply(competition: Competition, prepared: Prepared) -> None:
    if base_of(competition) != prepared.base:
        raise ValidationError(_("Someone else has just changed the data. Look, and try again."))
    competition.files.filter(automatic=True).delete()
    competition.files.filter(pk__in=[file.pk for file in prepared.removed]).delete()
    transaction.on_commit(partial(files.discard, *(str(file.file) for file in prepared.removed)))
    for file in prepared.added:
        file.competition = competition
        file.save()
    save(competition, **prepared.fields)
    if solution := prepared.solution:
        solution.competition = competition
        solution.save()
        _adopt(competition, solution)
    samples.follow_solution(competition)


def _adopt(competition: Competition, solution: Solution) -> None:
    if rescoring.rescorable(competition).filter(constant=False).exists():
        save(competition, next_solution=solution)
        start_rescore(competition)
        return
    constant, _created = competition.submissions.get_or_create(
        constant=True,
        defaults={
            "role": Submission.Role.BASELINE,
            "file_name": samples.SAMPLE_NAME,
            "size": 0,
            "charged": False,
        },
    )
    rescoring.switch(competition, solution)
    requeue(competition, constant)
    standings.refresh_baselines(competition)


def start_rescore(competition: Competition) -> None:
    assert competition.next_solution is not None
    sandboxed = competition.next_solution.metric == CUSTOM
    request_job(competition, "rescore", queue=CODE if sandboxed else BACKGROUND)


def retry_rescore(access: CompetitionAccess) -> None:
    access.require_instructor()
    with changing(access) as access:
        if access.competition.jobs.filter(kind="rescore", status=Status.FAILED).exists():
            start_rescore(access.competition)


def delete_competition(access: CompetitionAccess, slug: str) -> None:
    """`slug` is typed again, as a confirmation."""
    access.require_instructor()
    if slug != access.competition.slug:
        raise ValidationError(_("To delete the competition, type its short name."))
    with changing(access) as access:
        competition = access.competition
        keys = [
            key
            for rows in (
                competition.files.values_list("file"),
                competition.solutions.values_list("file", "constant", "scorer"),
                competition.submissions.values_list("file", "output", "train_file"),
                competition.teams.values_list("attachments__file"),
            )
            for row in rows
            for key in row
        ]
        audit.record(
            access, Message("Deleted the competition."), before={"title": str(competition)}
        )
        competition.delete()
        transaction.on_commit(partial(files.discard, *set(keys)))
