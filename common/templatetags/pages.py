"""Tags and filters that every template has."""

import re
from datetime import datetime
from typing import Any

from django import template
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import pgettext

from common.markdown import render_markdown
from common.refusals import say

register = template.Library()
register.filter("markdown", render_markdown)
register.filter("say", say)


@register.filter
def when(value: datetime | None) -> str:
    """A time in the course's zone, for a table whose page names that zone."""
    pattern = pgettext("date format", "j M Y, H:i")
    return formats.date_format(timezone.localtime(value), pattern) if value else ""


@register.filter
def moment(value: datetime | None) -> str:
    """A time in the course's zone, named."""
    city = timezone.get_current_timezone_name().rpartition("/")[2].replace("_", " ")
    return f"{when(value)} ({city})" if value else ""


@register.filter
def score(value: float | None, decimals: int = 5) -> str:
    """Always with a decimal point, as students' own code prints it."""
    if not isinstance(value, int | float):
        return "–"
    return f"{value:.{decimals}f}" if abs(value) < 1e12 else f"{value:.{decimals}e}"


@register.filter
def file_size(value: int) -> str:
    """200 MB, where Django says 200.0 MB."""
    return re.sub(r"[.,]0(?!\d)", "", filesizeformat(value))


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, route: str, *args: Any) -> SafeString:
    """A navigation link, marked when it is the view's `tab`, or else the current route."""
    current = context.get("tab") or context["request"].resolver_match.url_name
    mark = SafeString(' aria-current="page"' if current == route else "")
    return format_html('<a href="{}"{}>{}</a>', reverse(route, args=args), mark, label)
