"""How the course's record words a change of scheme."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from common.refusals import say
from grading.explaining import worded
from grading.rules.schemes import Scheme, read_scheme
from grading.rules.settings import settings_of

LABELS = {"components": _("Grading scheme")} | {
    one.name: one.field.label for one in settings_of(Scheme)
}


def components(stored: Any) -> str:
    try:
        rules = read_scheme({"components": stored}).components
    except ValidationError:  # the record outlives the rules that wrote it
        return str(stored)
    return "\n".join(f"{worded(rule.heading)}: {say(rule.describe())}" for rule in rules)
