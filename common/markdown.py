"""Users' Markdown as HTML that can run nothing. The browser typesets the maths."""

from functools import lru_cache

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# "$5 and $10" is money, not maths.
_PARSER = MarkdownIt("js-default").use(
    dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True
)
_MATHS = {"math", "inline", "block"}


@lru_cache(maxsize=128)
def render_markdown(text: str) -> SafeString:
    html = nh3.clean(_PARSER.render(text), allowed_classes={"span": _MATHS, "div": _MATHS})
    return mark_safe(html)
