"""Asking for the copy check, and deciding on what it flags. It never punishes by itself."""

from typing import Literal

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import PENDING, Status
from competitions.services.jobs import request_job
from competitions.services.locking import changing
from courses import audit
from review.models import Decision
from review.selectors.copies import JOB, basis_of, flags_of, latest_check
from scoring.messages import Message

CheckStatus = Literal["pending", "ready", "failed"]


def ensure_checked(access: CompetitionAccess, *, retry: bool = False) -> CheckStatus:
    """Ask a worker for a run, unless the latest covers every submission."""
    competition = access.competition

    def fresh() -> bool:
        check = latest_check(access)
        return bool(check and check.basis == basis)

    # The jobs are read first, so that one which ends meanwhile is not asked for again.
    access.require_staff()
    jobs = set(competition.jobs.filter(kind=JOB).values_list("status", flat=True))
    basis = basis_of(competition)
    if fresh():
        return "ready"
    if not jobs & set(PENDING):
        if Status.FAILED in jobs and not retry:
            return "failed"
        request_job(competition, JOB)
    return "ready" if fresh() else "pending"


def decide(access: CompetitionAccess, first: int, second: int, state: str, note: str) -> None:
    """`first` and `second` are the flagged submissions. The state "open" undoes a decision."""
    access.require_staff()
    note = note.strip()
    if state not in Decision.State.values:
        raise ValidationError({"state": _("Choose open, noted or dismissed.")})
    if len(note) > 500 or (state == Decision.State.NOTED and not note):
        raise ValidationError({"note": _("Write a note, in up to 500 characters.")})
    with changing(access) as access:
        flags = flags_of(access.competition).select_related("first__team", "second__team")
        flag = get_object_or_404(flags, first=first, second=second)
        Decision.objects.update_or_create(
            competition=access.competition,
            first=flag.first,
            second=flag.second,
            defaults={"state": state, "note": note, "author": access.enrolment, "at": access.now},
        )
        names = {"a": str(flag.first.team), "b": str(flag.second.team)}
        actions = {
            "open": Message("Reopened the copy flag on %(a)s and %(b)s.", names),
            "noted": Message("Noted the copy flag on %(a)s and %(b)s.", names),
            "dismissed": Message("Dismissed the copy flag on %(a)s and %(b)s.", names),
        }
        audit.record(access, actions[state], reason=note, after={"submissions": [first, second]})
