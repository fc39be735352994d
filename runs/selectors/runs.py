"""A code submission's runs, and its place in line, as each viewer may see them."""

from dataclasses import dataclass
from typing import Literal

from common.refusals import say
from competitions.access import CompetitionAccess
from competitions.models import Status, Submission
from competitions.selectors.submissions import place_in_line
from runs.models import Run


@dataclass(frozen=True)
class RunReport:
    kind: str
    outcome: str
    log: str
    errors: list[str]
    notices: list[str]
    score: float | None
    seconds: float
    memory_mb: float

    @property
    def title(self) -> str:
        return str(Run.Kind(self.kind).label)


@dataclass(frozen=True)
class Progress:
    stage: Literal["queued", "trial", "hidden", "done"]
    place: int | None  # 1 for the next to start
    runs: list[RunReport]


def progress_of(access: CompetitionAccess, submission: Submission) -> Progress:
    """A student gets no record of the hidden run: its log, time and memory could carry rows out."""
    runs = submission.runs.all()
    if not access.is_staff:
        runs = runs.exclude(kind=Run.Kind.HIDDEN)
    reports = [
        RunReport(
            run.kind,
            run.outcome,
            run.log,
            [say(error) for error in run.errors],
            [say(notice) for notice in run.notices],
            run.score,
            round(run.seconds, 2),
            round(run.memory_mb),
        )
        for run in runs
    ]
    if submission.status == Status.QUEUED:
        return Progress("queued", place_in_line(submission), reports)
    if submission.status == Status.RUNNING:
        return Progress("hidden" if reports else "trial", None, reports)
    return Progress("done", None, reports)
