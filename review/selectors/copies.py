"""The copy check's findings, for staff."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from competitions.access import CompetitionAccess
from competitions.models import Competition, Status, Submission, Team
from competitions.selectors.boards import Person, members_by_team
from review.models import CopyCheck, Decision, Flag

JOB = "copy_check"


def compared(competition: Competition) -> QuerySet[Submission]:
    """Invalidated uploads and disqualified teams stay in: they are still evidence."""
    return competition.submissions.filter(
        role=Submission.Role.ENTRY, status=Status.SCORED, practice=False
    )


def basis_of(competition: Competition) -> str:
    scored = competition.submissions.filter(status=Status.SCORED, practice=False)
    sums = scored.exclude(role=Submission.Role.TEST).aggregate(
        count=Count("id"), ids=Sum("id"), teams=Sum(F("team") * (F("id") % 1009 + 1))
    )
    return " ".join(map(str, [competition.current_solution_id, *sums.values()]))


def latest_check(access: CompetitionAccess) -> CopyCheck | None:
    access.require_staff()
    return CopyCheck.objects.filter(competition=access.competition).first()


class Side(NamedTuple):
    team: Team
    members: list[Person]
    submission: Submission


@dataclass(frozen=True)
class Case:
    flag: Flag
    sides: tuple[Side, Side]  # the earlier first
    decision: Decision | None  # the latest on these two teams
    shared_member: bool

    @property
    def decided(self) -> bool:
        """A decision covers the submissions that staff saw, and not later ones."""
        ids = (self.flag.first_id, self.flag.second_id)
        return bool(self.decision and (self.decision.first_id, self.decision.second_id) == ids)

    @property
    def state(self) -> Decision.State:
        return Decision.State(self.decision.state if self.decision and self.decided else "open")

    @property
    def summary(self) -> str:
        if self.flag.relation == "identical":
            return _("Identical predictions")
        if self.flag.relation == "rounded":
            return _("Identical but for rounding")
        return _("Nearly identical predictions")


def flags_of(competition: Competition) -> QuerySet[Flag]:
    return Flag.objects.filter(competition=competition).exclude(first__team=F("second__team"))


def cases(access: CompetitionAccess, team: Team | None = None) -> list[Case]:
    """Most suspect first. Dismissed ones come last."""
    access.require_staff()
    rows = flags_of(access.competition).select_related("first__team", "second__team")
    flags = list(rows.filter(Q(first__team=team) | Q(second__team=team)) if team else rows)
    team_ids = [one for flag in flags for one in flag.teams]
    members = members_by_team(access, team_ids)
    decided = Decision.objects.filter(competition=access.competition, first__team__in=team_ids)
    decisions = defaultdict(list)
    for decision in decided.select_related("first", "second", "author"):
        decisions[decision.teams].append(decision)
    inherited = Team.inherited.through.objects.filter(team__in=team_ids)
    moves = set(map(frozenset, inherited.values_list("team", "submission__team").distinct()))

    def side(submission: Submission) -> Side:
        assert submission.team
        return Side(submission.team, members[submission.team_id], submission)

    def case(flag: Flag) -> Case:
        same = (one for one in decisions[flag.teams] if one.second_id == flag.second_id)
        latest = next(reversed(decisions[flag.teams]), None)
        decision = next((one for one in same if one.first_id == flag.first_id), latest)
        return Case(flag, (side(flag.first), side(flag.second)), decision, flag.teams in moves)

    return sorted(map(case, flags), key=lambda one: one.state == Decision.State.DISMISSED)


def evidence(case: Case, kind: str) -> list[str]:
    """Sentences that a TA can check against the two files."""
    flag = case.flag
    values = {
        "equal": flag.equal_rows,
        "rows": flag.rows,
        "decimals": flag.decimals,
        "distance": f"{100 * flag.distance:.1f}",
        "rest": f"{100 * flag.rest:.1f}",
    }
    lines = [_("%(equal)d of %(rows)d scored rows are equal, once matched by id.")]
    if flag.relation == "rounded":
        lines = [_("On all %(rows)d scored rows, one is the other at %(decimals)d decimals.")]
    if kind == "labels":
        lines.append(_("The nearest other team or baseline differs on %(rest)s%% of the labels."))
    else:
        if flag.relation == "close":
            lines.append(_("Their gap is %(distance)s%% of the usual gap between two teams."))
        lines.append(_("The nearest other team or baseline is %(rest)s%% of the usual gap away."))
    lines = [line % values for line in lines]
    if flag.also:
        also = ngettext(
            "%(count)d other team sent the same. It may be a common model.",
            "%(count)d other teams sent the same. It may be a common model.",
            flag.also,
        )
        lines.append(also % {"count": flag.also})
    if case.shared_member:
        lines.append(_("A student moved between these two teams, and may have taken the work."))
    return lines
