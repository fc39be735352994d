"""What the rules read, from the database. These functions check no permission."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Max, Min, Q

from competitions.models import Competition
from competitions.rules import finals
from competitions.rules.finals import Candidate
from competitions.selectors.candidates import valid_entries, with_lateness
from grading.models import Correction
from grading.rules.cases import Cohort, Marked, Work
from grading.rules.schemes import Scheme
from grading.rules.totals import Entrant

Late = dict[int, dict[Candidate, timedelta]]


def cohort_of(competition: Competition, scheme: Scheme, *, provisional: bool = False) -> Cohort:
    """A provisional one is the public board: nothing in it depends on a private label."""
    kept = _read(
        competition, competition.revision, competition.course.zone, scheme.dates, provisional
    )
    return replace(kept)  # with no boards: what rules derive from them lasts for one request


@lru_cache(maxsize=32)
def _read(
    competition: Competition,
    revision: UUID,
    zone: ZoneInfo,
    dates: frozenset[datetime],
    provisional: bool,
) -> Cohort:
    """Whatever moves a board changes the revision, which was read before these rows."""
    on_time, baselines, late_teams = {}, {}, []
    fields = ["team", "late", "best__name", "best", "public_score"]
    # Under the Ladder, the shown score: an explanation must not give a withheld one away.
    fields += [] if provisional else ["final", "final__shown_score", "private_score"]
    for team, is_late, name, best, public, *final in competition.standings.values_list(*fields):
        work = Work(*final) if final and final[0] else Work(best, public, None)
        if team is None:
            baselines[name] = work
        elif is_late:
            late_teams.append(team)
        else:
            on_time[team] = work
    late = _late_entries(competition) if late_teams else {}
    return Cohort(
        competition.solution.higher_is_better,
        competition.decimals,
        zone,
        on_time,
        {team: _late_works(competition, sent, provisional) for team, sent in late.items()},
        baselines,
        {date: _best_by(competition, date, late) for date in dates},
        provisional,
    )


def _late_entries(competition: Competition) -> Late:
    entries = valid_entries(competition).filter(
        team__in=competition.standings.filter(late=True).values("team"),
        received_at__gt=competition.closes_at,
    )
    found: Late = defaultdict(dict)
    for team, candidate, lateness in with_lateness(competition, entries):
        if lateness:
            found[team][candidate] = lateness
    return found


def _late_works(
    competition: Competition, sent: dict[Candidate, timedelta], provisional: bool
) -> list[Work]:
    """Each late final is graded, since a better score can cost more in penalty than it earns."""
    chosen = finals.finals(
        sent, competition.final_selections, competition.solution.higher_is_better
    )
    return [
        Work(one.id, one.public, None if provisional else one.private, sent[one]) for one in chosen
    ]


def _best_by(competition: Competition, date: datetime, late: Late) -> dict[int, float]:
    entries = valid_entries(competition).filter(team__disqualified=False, received_at__lte=date)
    if tardy := [one.id for sent in late.values() for one in sent if one.received_at <= date]:
        entries = entries.exclude(pk__in=tardy)
    best = Max if competition.solution.higher_is_better else Min
    return dict(entries.order_by().values_list("team").annotate(best("shown_score")))


def entrants_of(
    competition: Competition, cohort: Cohort, seats: Collection[int] | None = None
) -> defaultdict[int, Entrant]:
    """By seat id, for these seats or for all. What staff entered is not provisional."""
    members = competition.members.all()
    if seats is not None:
        members = members.filter(Q(enrolment__in=seats) | Q(enrolment__merged_into__in=seats))
    rows = list(
        members.values_list("enrolment", "enrolment__merged_into", "team", "team__disqualified")
    )
    teams = {seat: Entrant(team, out) for seat, _, team, out in rows}
    for _, owner, team, out in rows:
        # A seat merged into another keeps its team if both had one. The one with work counts.
        if owner and not _has_record(cohort, teams.get(owner, Entrant())):
            teams[owner] = Entrant(team, out)
    entrants = defaultdict(Entrant, teams)
    if not cohort.provisional:
        _add_marks(competition, entrants, seats)
        _add_corrections(competition, entrants)
    return entrants


def _has_record(cohort: Cohort, entrant: Entrant) -> bool:
    return entrant.disqualified or entrant.team in cohort.on_time or entrant.team in cohort.late


def _add_marks(
    competition: Competition, entrants: defaultdict[int, Entrant], seats: Collection[int] | None
) -> None:
    of_team: dict[int | None, dict[str, Marked]] = defaultdict(dict)
    of_seat: dict[int | None, dict[str, Marked]] = defaultdict(dict)
    marks = competition.marks.values_list("team", "enrolment", "key", "value", "comment")
    if seats is not None:
        marks = marks.filter(
            Q(enrolment__in=seats) | Q(team__in=[e.team for e in entrants.values()])
        )
    for team, seat, key, value, comment in marks:
        (of_team[team] if team else of_seat[seat])[key] = Marked(value, comment)
    for seat, entrant in entrants.items():
        if given := of_team[entrant.team] | of_seat[seat]:
            entrants[seat] = entrant._replace(marks=given)


def _add_corrections(competition: Competition, entrants: defaultdict[int, Entrant]) -> None:
    corrections = competition.corrections.values_list("enrolment", "kind", "value", "reason")
    for seat, kind, value, reason in corrections:
        entrant, given = entrants[seat], Marked(value, reason)
        if kind == Correction.Kind.OVERRIDE:
            entrants[seat] = entrant._replace(override=given)
        else:
            entrants[seat] = entrant._replace(adjustments=[*entrant.adjustments, given])
