from collections.abc import Mapping

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.services.locking import changing
from courses import audit
from runs.selectors.limits import allowance_of
from scoring.messages import Message


def set_limits(access: CompetitionAccess, values: Mapping[str, int]) -> None:
    """`values` are fields of an Allowance. They hold for runs that have not yet started."""
    access.require_instructor()
    ceilings = {"seconds": settings.SANDBOX_SECONDS, "memory_mb": settings.SANDBOX_MEMORY_MB}
    for name, most in ceilings.items():
        if values.get(name, 0) > most:
            text = _("This site allows at most %(most)d. Its administrator can raise that.")
            raise ValidationError({name: text % {"most": most}})
    with changing(access) as access:
        allowance = allowance_of(access.competition)
        before = {name: getattr(allowance, name) for name in values}
        for name, value in values.items():
            setattr(allowance, name, value)
        allowance.full_clean()
        allowance.save()
        if before != values:
            audit.record(
                access, Message("Changed the limits on code."), before=before, after=values
            )
