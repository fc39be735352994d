"""How the grades of a class are spread."""

from collections import Counter
from math import floor, log10
from statistics import fmean, median
from typing import NamedTuple

from django.utils.translation import gettext as _

from common.charts import Chart, Point, Series
from grading.rules.base import Rule
from grading.rules.numbers import half_up, plain
from grading.selectors.gradebook import Gradebook

MOST_BARS = 12


class Distribution(NamedTuple):
    """Of the students who submitted."""

    students: int
    mean: float
    median: float
    lowest: float
    highest: float
    chart: Chart


def distribution_of(book: Gradebook) -> Distribution | None:
    grades = [
        row.grade.value for row in book.rows if row.grade.work and row.grade.value is not None
    ]
    if not grades:
        return None
    bars = Series(_("Students"), _bars(grades), "bars")
    how_to_read = _("Students who submitted nothing are left out.")
    chart = Chart(_("Grades of the class"), _("Grade"), _("Students"), [bars], how_to_read, 0)
    mean = half_up(fmean(grades), max(book.scheme.decimals, 1))
    return Distribution(len(grades), mean, median(grades), min(grades), max(grades), chart)


def _bars(grades: list[float]) -> list[Point]:
    counts = Counter(grades)
    if len(counts) <= MOST_BARS:
        return [Point(plain(value), count) for value, count in sorted(counts.items())]
    least = (max(grades) - min(grades)) / (MOST_BARS - 1)
    width = next(w for k in (1, 2, 5, 10) if (w := k * 10 ** floor(log10(least))) >= least)
    bins = Counter(floor(round(value / width, 6)) for value in grades)
    return [
        Point(f"{plain(index * width)} – <{plain((index + 1) * width)}", bins[index])
        for index in range(min(bins), max(bins) + 1)
    ]


def component_means(book: Gradebook) -> list[tuple[Rule, float | None]]:
    """What each component gives on average, among the students to whom it applies."""
    means = []
    for index, rule in enumerate(book.scheme.components):
        values = [value for row in book.rows if (value := row.grade.parts[index]) is not None]
        means.append((rule, half_up(fmean(values), 2) if values else None))
    return means
