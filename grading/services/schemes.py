"""Setting how a competition is graded."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import Competition
from competitions.services.locking import changing
from courses import audit
from grading.models import Release, StoredScheme
from grading.rules.manual import Manual
from grading.rules.numbers import plain
from grading.rules.schemes import Scheme, path
from grading.selectors.schemes import checked_scheme, scheme_of
from scoring.messages import Message


def set_scheme(
    access: CompetitionAccess, scheme_dict: Mapping[str, Any], reason: str = ""
) -> dict[str, Any]:
    """Replace the scheme, and return it with its defaults filled in."""
    access.require_instructor()
    with changing(access) as access:
        competition = access.competition
        scheme = checked_scheme(competition, scheme_dict)
        scheme = scheme if scheme.components else Scheme()
        _keep_marks_valid(competition, scheme)
        before, after = scheme_of(competition).to_json(), scheme.to_json()
        if before != after:
            _store(competition, scheme)
            action = Message("Changed the grading scheme.")
            audit.record(access, action, reason=reason.strip(), before=before, after=after)
    return after


def _store(competition: Competition, scheme: Scheme) -> None:
    if scheme.components:
        values = {"definition": scheme.to_json()}
        StoredScheme.objects.update_or_create(competition=competition, defaults=values)
    elif Release.objects.filter(competition=competition).exists():
        text = _("Grades have been released. Withdraw them before removing the scheme.")
        raise ValidationError({"components": text})
    else:
        StoredScheme.objects.filter(competition=competition).delete()


def _keep_marks_valid(competition: Competition, scheme: Scheme) -> None:
    for index, rule in enumerate(scheme.components):
        if not isinstance(rule, Manual):
            continue
        marks = competition.marks.filter(key=rule.key)
        if marks.filter(team__isnull=rule.per == "team").exists():
            text = _("Marks were entered the other way. Clear them, or add a new manual mark.")
            raise ValidationError({path(index, "per"): text})
        if outside := marks.exclude(value__range=(rule.min, rule.max)).first():
            text = _("A mark of %(value)s has been entered, which is outside this range.")
            name = "min" if outside.value < rule.min else "max"
            raise ValidationError({path(index, name): text % {"value": plain(outside.value)}})
