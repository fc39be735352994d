"""A chart as data: components/chart.html draws it, and gives the same numbers as a table."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass
from typing import Literal

from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from common.templatetags.pages import score


@dataclass(frozen=True)
class Point:
    x: float | str
    y: float | None
    label: str = ""


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    # "curve" is a line with no markers, "guide" a dashed one, "faint" one of many in a bundle.
    style: Literal["line", "curve", "guide", "faint", "dots", "bars"] = "line"


@dataclass(frozen=True)
class Chart:
    """The x axis holds categories if its values are strings, else numbers."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    how_to_read: str = ""
    decimals: int = 5

    def table_body(self) -> SafeString:
        """Not a template's loop, which is slow for the thousands of points of a large class."""
        rows = (
            (
                f"{series.name}: {point.label}" if point.label else series.name,
                point.x if isinstance(point.x, str) else f"{point.x:.6g}",
                score(point.y, self.decimals),
            )
            for series in self.series
            if series.style != "faint"
            for point in series.points
        )
        row = '<tr><td>{}</td><td class="num">{}</td><td class="num">{}</td></tr>'
        return format_html_join("", row, rows)

    def to_json(self) -> str:
        return json.dumps(
            self, default=lambda part: vars(part) if is_dataclass(part) else str(part)
        )
