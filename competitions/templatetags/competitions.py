from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from competitions.hooks import registry

register = template.Library()


@register.simple_tag(takes_context=True)
def panels(context: template.Context, place: str, **keywords: Any) -> SafeString:
    """What other apps have registered for this place, as their templates rendered it."""
    request, access = context["request"], context["access"]
    return mark_safe(
        "".join(panel(request, access, **keywords) for panel in registry.panels[place])
    )
