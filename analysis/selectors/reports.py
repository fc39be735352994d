"""Reports on the private rows: for staff at any time, and for students after the reveal."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from analysis.models import Report, basis_of
from analysis.services import stored_or_requested
from competitions.access import CompetitionAccess
from competitions.models import CUSTOM, Competition, Status, Submission
from competitions.selectors.boards import Board, board_for, shown


@dataclass(frozen=True)
class Seen:
    """`rows` gives labels away, so it is None unless the viewer may have the solution."""

    status: Literal["pending", "ready"]
    summary: dict[str, Any] = field(default_factory=dict)
    rows: list[Any] | None = None


def class_basis(competition: Competition, board: Board) -> str:
    finals = [row.submission_id for row in board.ranked]
    return f"{competition.solution.pk} {hashlib.sha256(str(finals).encode()).hexdigest()}"


def has_report(access: CompetitionAccess, submission: Submission) -> bool:
    # Practice uploads could be shaped to read labels off a report, and competitions get reused.
    allowed = access.is_staff or access.sees_solution or not submission.practice
    built_in = access.competition.solution.metric != CUSTOM
    return access.sees_private and allowed and built_in and submission.status == Status.SCORED


def submission_report(access: CompetitionAccess, submission: Submission) -> Seen:
    """`submission` comes from `open_submission` or `submissions_for`."""
    _require_reports(access)
    if not has_report(access, submission):
        raise PermissionDenied(_("Only scored submissions that are not practice have a report."))
    basis = basis_of(submission, access.competition.solution)
    return _seen(access, submission, basis, "report_submission", {"id": submission.pk})


def class_report(access: CompetitionAccess) -> Seen:
    _require_reports(access)
    basis = class_basis(access.competition, board_for(access, "private"))
    seen = _seen(access, None, basis, "report_class", {})
    for blend in seen.summary.get("blends", ()):
        blend["score"] = shown(access.competition, blend["score"], access.is_staff)
    return seen


def _require_reports(access: CompetitionAccess) -> None:
    access.require_private()
    if access.competition.solution.metric == CUSTOM:
        raise ValidationError(_("There are no reports under a custom metric."))


def _seen(
    access: CompetitionAccess,
    submission: Submission | None,
    basis: str,
    kind: str,
    arguments: dict[str, object],
) -> Seen:
    stored = Report.objects.filter(
        competition=access.competition, submission=submission, basis=basis
    )
    report = stored_or_requested(stored.first, access.competition, kind, arguments)
    if report is None:
        return Seen("pending")
    return Seen("ready", report.summary, report.rows if access.sees_solution else None)
