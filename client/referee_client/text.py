"""Words for the user."""

import gettext
import re
from pathlib import Path

_ = gettext.translation("django", Path(__file__).with_name("locale"), fallback=True).gettext


def plain(text: object) -> str:
    """Other people's text on one line, with nothing that a terminal would obey."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+", " ", str(text))


def in_bytes(size: float) -> str:
    for unit in ("B", "kB", "MB"):
        if size < 1000:
            return f"{size:.0f} {unit}" if unit == "B" else f"{size:.1f} {unit}"
        size /= 1000
    return f"{size:.1f} GB"
