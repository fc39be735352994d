"""The check of a competition's data, and how a rescore is going. For instructors."""

from typing import Any

from common.refusals import say
from competitions.access import CompetitionAccess
from competitions.models import Status
from competitions.work import rescoring


def check_of(access: CompetitionAccess) -> dict[str, Any]:
    access.require_instructor()
    report: dict[str, Any] = access.competition.report
    findings = [finding | {"message": say(finding["message"])} for finding in report["findings"]]
    return report | {
        "findings": findings,
        "blocked": any(finding["level"] == "block" for finding in findings),
        "resolution": say(report["resolution"]) if report.get("resolution") else None,
        "split_notices": [say(notice) for notice in access.competition.split.get("notices", [])],
    }


def rescore_state(access: CompetitionAccess) -> dict[str, Any]:
    access.require_instructor()
    competition = access.competition
    if competition.next_solution_id is None:
        return {"status": "idle", "done": 0, "total": 0, "fault": ""}
    done, total = rescoring.progress(competition)
    jobs = competition.jobs.filter(kind="rescore")
    failed = jobs.filter(status=Status.FAILED).first()
    stuck = failed and not jobs.exclude(status=Status.FAILED).exists()
    fault = failed.fault if failed and stuck else ""
    return {
        "status": "failed" if stuck else "running",
        "done": done,
        "total": total,
        "fault": fault,
    }
