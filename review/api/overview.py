from datetime import date
from typing import Any

from ninja import Field, Router, Schema

from accounts.requests import SignedInRequest
from common.schemas import Id
from competitions.access import open_competition
from competitions.selectors.boards import members_by_team
from review.selectors import dashboard as selectors
from review.selectors.desk import piles

router = Router(tags=["review"])


class Absentee(Schema):
    id: int
    name: str
    email: str
    student_id: str
    section: str


class Trailing(Schema):
    team_id: int
    team: str
    members: list[str]
    score: float


class Bar(Schema):
    id: int
    name: str
    score: float


class CauseOut(Schema):
    example: str
    submission_id: int
    uploads: int
    teams: int


class Period(Schema):
    start: date
    days: int
    uploads: int


class Dashboard(Schema):
    not_submitted: list[Absentee]
    baseline: Bar | None
    below_baseline: list[Trailing]
    rejections: list[CauseOut]
    activity: list[Period]


class PileOut(Schema):
    team_id: int
    team: str
    reports: int = Field(description="The number of files of this kind.")
    code: int
    marks_entered: int
    marks_wanted: int


class Desk(Schema):
    teams: list[PileOut]


@router.get("/{slug}/dashboard", response=Dashboard)
def dashboard(request: SignedInRequest, slug: str, baseline_id: Id | None = None) -> Any:
    access = open_competition(request.user, slug)
    bar, below = selectors.below_baseline(access, baseline_id)
    members, activity = members_by_team(access), selectors.activity(access)
    return {
        "not_submitted": selectors.without_score(access),
        "baseline": bar and {"id": bar.submission_id, "name": bar.label, "score": bar.score},
        "below_baseline": [
            {
                "team_id": row.team_id,
                "team": row.name,
                "members": [person.email or str(person) for person in members[row.team_id]],
                "score": row.score,
            }
            for row in below
        ],
        "rejections": [cause._asdict() for cause in selectors.commonest_rejections(access)],
        "activity": [
            {"start": day, "days": activity.days, "uploads": count}
            for day, count in activity.periods
        ],
    }


@router.get("/{slug}/desk", response=Desk)
def desk(request: SignedInRequest, slug: str) -> Any:
    """What each team has handed in, and how far its marking has come."""
    found = piles(open_competition(request.user, slug))
    return {"teams": [vars(pile) | {"team": pile.name} for pile in found]}
