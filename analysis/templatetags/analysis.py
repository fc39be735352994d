from collections.abc import Iterable

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from analysis.selectors.comparing import Choice
from common.templatetags.pages import score
from competitions.access import CompetitionAccess

register = template.Library()


@register.simple_tag
def options(access: CompetitionAccess, choices: Iterable[Choice], chosen: int | None) -> SafeString:
    """Not a template's loop, which is slow for the thousand teams of a large class."""

    def name(choice: Choice) -> str:
        if not choice.own:
            return choice.name
        team = f"{choice.name} " if access.is_staff else ""
        return f"#{choice.id} {team}{Truncator(choice.message).chars(40)}"

    decimals = access.competition.decimals
    rows = (
        (one.id, " selected" * (one.id == chosen), name(one), score(one.score, decimals))
        for one in choices
    )
    return format_html_join("", '<option value="{}"{}>{} ({})</option>', rows)
