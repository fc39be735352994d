"""The only ways in which an attachment's content becomes HTML."""

import base64
import re
from dataclasses import dataclass
from typing import Literal

import nh3
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from common.markdown import render_markdown

# Bitmaps alone: an SVG can hold scripts, and an address would make the reader's browser fetch it.
_BITMAP = re.compile(r"data:image/(png|jpeg|gif);base64,[A-Za-z0-9+/=\s]*")
_MATHS = {"math", "inline", "block"}
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
LONGEST_OUTPUT = 10_000


@dataclass(frozen=True)
class Block:
    """`content` is the address of an image, and HTML otherwise."""

    kind: Literal["prose", "code", "output", "image"]
    content: str


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _BITMAP.fullmatch(value) else None
    if name == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


def html(text: str) -> Block:
    cleaned = nh3.clean(
        text,
        tags=nh3.ALLOWED_TAGS - {"nav", "header", "footer", "aside", "map", "area"},
        clean_content_tags={"script", "style", "title", "svg"},
        allowed_classes={"span": _MATHS, "div": _MATHS},
        url_schemes={"data", "http", "https"},
        attribute_filter=_attribute,
    )
    return Block("prose", mark_safe(cleaned))


def markdown(text: str) -> Block:
    return html(render_markdown(text))


def code(text: str, language: str | None) -> Block:
    if language is None:
        return Block("code", escape(text))
    lexer = get_lexer_by_name(language, stripnl=False)
    return Block("code", SafeString(highlight(text, lexer, HtmlFormatter(nowrap=True))))


def output(text: str) -> Block:
    """As a terminal leaves it: a progress bar shows only its last state."""
    lines = _TERMINAL_CODES.sub("", text).split("\n")
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
    if len(text) > LONGEST_OUTPUT:
        text = f"{text[: LONGEST_OUTPUT // 2]}\n[…]\n{text[-LONGEST_OUTPUT // 2 :]}"
    return Block("output", escape(text))


def image(media_type: str, content: bytes | str) -> Block:
    encoded = base64.b64encode(content).decode() if isinstance(content, bytes) else content
    address = f"data:{media_type};base64,{encoded}"
    return Block("image", address if _BITMAP.fullmatch(address) else "")
