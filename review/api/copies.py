from datetime import datetime
from typing import Any, Literal

from ninja import Field, Router, Schema, Status

from accounts.requests import SignedInRequest
from common.schemas import Text
from competitions.access import open_competition
from review.models import Decision
from review.selectors.copies import Case, Side, cases, evidence, latest_check
from review.services.copies import CheckStatus, decide, ensure_checked

router = Router(tags=["review"])


class SideOut(Schema):
    team: str
    team_id: int
    members: list[str]
    disqualified: bool
    submission_id: int
    received_at: datetime


class PairOut(Schema):
    a: SideOut = Field(description="The team that was first.")
    b: SideOut
    strength: float = Field(description="How many times closer to each other than to the rest.")
    relation: Literal["identical", "rounded", "close"]
    rows: int
    equal_rows: int
    evidence: list[str]
    state: Decision.State
    note: str


class Similarity(Schema):
    status: CheckStatus = Field(description="While pending, the pairs are the last run's.")
    checked_at: datetime | None
    skipped: int = Field(description="Submissions that could not be compared.")
    pairs: list[PairOut]


class NewDecision(Schema):
    state: Decision.State
    note: Text = ""


def _side(side: Side) -> dict[str, Any]:
    return {
        "team": side.team.name,
        "team_id": side.team.pk,
        "members": [person.email or str(person) for person in side.members],
        "disqualified": side.team.disqualified,
        "submission_id": side.submission.pk,
        "received_at": side.submission.received_at,
    }


def _pair(case: Case, kind: str) -> dict[str, Any]:
    return vars(case.flag) | {
        "a": _side(case.sides[0]),
        "b": _side(case.sides[1]),
        "evidence": evidence(case, kind),
        "state": case.state,
        "note": case.decision.note if case.decision else "",
    }


@router.get("/{slug}/similarity", response=Similarity)
def similarity(request: SignedInRequest, slug: str, retry: bool = False) -> Any:
    """Most suspect first, dismissed last. Asking starts a run if there are new submissions."""
    access = open_competition(request.user, slug)
    status, check = ensure_checked(access, retry=retry), latest_check(access)
    return {
        "status": status,
        "checked_at": check.finished_at if check else None,
        "skipped": check.skipped if check else 0,
        "pairs": [_pair(case, check.kind) for case in cases(access)] if check else [],
    }


@router.put("/{slug}/similarity/{int:first_id}/{int:second_id}", response={204: None})
def decide_on_pair(
    request: SignedInRequest, slug: str, first_id: int, second_id: int, body: NewDecision
) -> Any:
    """The ids are those of the submissions of `a` and `b`."""
    decide(open_competition(request.user, slug), first_id, second_id, body.state, body.note)
    return Status(204, None)
