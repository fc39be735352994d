"""The copy check reads every submission, so a worker does it."""

from dataclasses import asdict

from django.utils import timezone

from competitions.models import Competition, Status, Submission
from competitions.selectors.keys import key_of
from competitions.services.locking import locked
from competitions.work.judging import prediction_bytes
from competitions.work.runner import job
from review.models import CopyCheck, Flag
from review.selectors.copies import JOB, basis_of, compared
from scoring import similarity
from scoring.messages import Refused
from scoring.metrics.base import Array

READ_FROM = ("competition", "team", "file", "output", "is_code", "constant")


@job(JOB)
def check_copies(competition: Competition) -> None:
    # Read first: what arrives from here on makes the result stale, never wrongly fresh.
    basis = basis_of(competition)
    if CopyCheck.objects.filter(competition=competition, basis=basis).exists():
        return
    key = key_of(competition.solution)
    kind = similarity.kind_of(key)
    entries = {one.pk: one for one in compared(competition).order_by("id").only(*READ_FROM)}

    def read(submission: Submission) -> Array | None:
        data = prediction_bytes(submission, competition.solution)
        try:
            return similarity.comparable(key, kind, data)
        except Refused:
            return None

    baselines = competition.submissions.filter(role=Submission.Role.BASELINE, status=Status.SCORED)
    common = [*map(read, baselines), similarity.right_answers(key)]
    findings = similarity.find_copies(
        kind,
        [similarity.Entry(pk, one.team_id or 0) for pk, one in entries.items()],
        lambda pk: read(entries[pk]),
        [values for values in common if values is not None],
    )
    facts = {"basis": basis, "kind": kind, "submissions": len(entries), "skipped": findings.skipped}
    with locked(competition):
        _replace_flags(competition, findings.matches)
        CopyCheck.objects.update_or_create(
            competition=competition, defaults=facts | {"finished_at": timezone.now()}
        )


def _replace_flags(competition: Competition, matches: list[similarity.Match]) -> None:
    named = [entry.id for match in matches for entry in (match.first, match.second)]
    remaining = set(competition.submissions.filter(pk__in=named).values_list("pk", flat=True))
    Flag.objects.filter(competition=competition).delete()
    Flag.objects.bulk_create(
        Flag(
            competition=competition,
            first_id=match.first.id,
            second_id=match.second.id,
            strength=match.strength,
            distance=match.distance,
            rest=match.rest,
            also=match.also,
            **asdict(match.evidence),
        )
        for match in matches
        if {match.first.id, match.second.id} <= remaining
    )
