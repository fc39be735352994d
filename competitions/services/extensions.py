"""More time or attempts for one student or team."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import Competition, Extension
from competitions.rules.settings import checked_time
from competitions.services import standings
from competitions.services.competitions import watching_the_reveal
from competitions.services.locking import changing, save
from competitions.services.review import checked_reason
from courses import audit
from courses.access import students_of
from scoring.messages import Message

GRANTS = ("closes_at", "extra_attempts", "extra_daily")


def grant(
    access: CompetitionAccess,
    *,
    reason: str,
    enrolment_id: int | None = None,
    team_id: int | None = None,
    closes_at: datetime | None = None,
    extra_attempts: int = 0,
    extra_daily: int = 0,
) -> Extension:
    access.require_staff()
    if (enrolment_id is None) == (team_id is None):
        raise ValidationError(_("Choose one student or one team."))
    if not (closes_at or extra_attempts or extra_daily):
        raise ValidationError(_("Give a new deadline or some extra attempts."))
    with changing(access) as access, watching_the_reveal(access):
        if closes_at and access.revealed:
            access.require_instructor()  # it takes the reveal back, for the whole class
        competition = access.competition
        extension = Extension(
            competition=competition,
            closes_at=closes_at and checked_time(closes_at, "closes_at", competition),
            extra_attempts=extra_attempts,
            extra_daily=extra_daily,
            reason=checked_reason(reason),
        )
        if extension.closes_at and extension.closes_at <= competition.closes_at:
            raise ValidationError({"closes_at": _("This is not after the usual deadline.")})
        if team_id is None:
            extension.enrolment = get_object_or_404(students_of(access.course), pk=enrolment_id)
        else:
            extension.team = get_object_or_404(competition.teams, pk=team_id)
        extension.clean_fields(exclude={"competition", "enrolment", "team"})
        extension.save()
        _follow(competition)
        action = Message("Gave %(who)s an extension.", {"who": str(extension)})
        audit.record(access, action, reason=extension.reason, after=_terms(extension))
    return extension


def revoke(access: CompetitionAccess, extension_id: int, reason: str = "") -> None:
    """What was uploaded on time under it stays on time."""
    access.require_staff()
    with changing(access) as access:
        extension = get_object_or_404(access.competition.extensions, pk=extension_id)
        action = Message("Took back the extension of %(who)s.", {"who": str(extension)})
        audit.record(access, action, reason=reason, before=_terms(extension))
        extension.delete()
        _follow(access.competition)


def _terms(extension: Extension) -> dict[str, object]:
    return {name: value for name in GRANTS if (value := getattr(extension, name))}


def _follow(competition: Competition) -> None:
    latest = competition.extensions.aggregate(latest=Max("closes_at"))["latest"]
    save(competition, extended_until=latest)
    standings.refresh_teams(competition)
