"""The order in time of a table's rows, from dates as people and spreadsheets write them."""

import re
from datetime import UTC, datetime

import numpy as np
import pyarrow.compute as pc

from scoring.datasets.columns import Column, Flags, Floats, Ints, recode
from scoring.messages import Message, Refused

_MONTH_NAMES = "jan ene|feb|mar|apr abr|may|jun|jul|aug ago|sep set|oct|nov|dec dic"
MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES.split("|"), 1) for name in names.split()}
CLOCK = re.compile(r"[ ,t]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?\s?m\.?)?$")
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun|lun|martes|mi[eé]|jue|vie|s[aá]b|dom)\w*")


def time_order(column: Column, rows: Flags) -> Ints:
    """The rank in time of each of the chosen rows. Plain numbers (years, steps) count as times."""
    if not column.stray[rows].any():
        return recode(column.numbers[rows])
    encoded = pc.dictionary_encode(column.text)
    texts, where = encoded.dictionary.to_pylist(), np.asarray(encoded.indices)
    day_first, month_first = (
        np.array([_seconds(text, first) for text in texts])[where] for first in (True, False)
    )
    readings = [times for times in (day_first, month_first) if not np.isnan(times[rows]).any()]
    if not readings:
        raise Refused(_unreadable(column, rows, day_first, month_first))
    order = recode(readings[0][rows])
    if (order != recode(readings[-1][rows])).any():
        unclear = rows & (day_first != month_first)
        raise Refused(
            Message(
                "The dates in “%(name)s” can be read day first or month first, and their order "
                "depends on it (“%(value)s”; lines %(lines)s). Write them as year-month-day, "
                "such as 2024-03-31.",
                _cells(column, unclear),
            )
        )
    return order


def _cells(column: Column, rows: Flags) -> dict[str, str]:
    return {"name": column.name, "value": column.first(rows), "lines": column.lines(rows)}


def _unreadable(column: Column, rows: Flags, day_first: Floats, month_first: Floats) -> Message:
    not_day, not_month = rows & np.isnan(day_first), rows & np.isnan(month_first)
    if (not_day & not_month).any():
        return Message(
            "The column “%(name)s” has values that are not dates (“%(value)s”; lines %(lines)s). "
            "Write them as year-month-day, such as 2024-03-31.",
            _cells(column, not_day & not_month),
        )
    return Message(
        "The dates in “%(name)s” mix day first with month first (“%(value)s”; lines %(lines)s). "
        "Write them all as year-month-day, such as 2024-03-31.",
        _cells(column, min(not_day, not_month, key=np.count_nonzero)),
    )


def _seconds(text: str, day_first: bool) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _written_seconds(text.casefold(), day_first)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _written_seconds(text: str, day_first: bool) -> float:
    seconds = 0.0
    if clock := CLOCK.search(text):
        hour, minute, second, half = clock.groups()
        hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
        seconds = 3600 * hours + 60 * int(minute) + float(second or 0)
        text = text[: clock.start()]
    parts = re.findall(r"\d+|[^\W\d]+", WEEKDAY.sub("", text))
    parts = [part for part in parts if part not in ("de", "del", "of", "st", "nd", "rd", "th")]
    try:
        year, month, day = _fields(parts, day_first)
        if len(year) not in (2, 4):
            return np.nan
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        number = MONTHS.get(month[:3]) or int(month)
        return datetime(century + int(year), number, int(day), tzinfo=UTC).timestamp() + seconds
    except (ValueError, OverflowError):
        return np.nan


def _fields(parts: list[str], day_first: bool) -> tuple[str, str, str]:
    """Year, month and day, of two or three parts."""
    if len(parts) == 2:
        first, second = parts
        year_first = second.isalpha() or (first.isdigit() and len(first) == 4)
        year, month = (first, second) if year_first else (second, first)
        # "Mar-05" could be a day of March as well as March 2005.
        return (year if len(year) == 4 else ""), month, "1"
    first, second, third = parts
    if first.isdigit() and len(first) == 4:
        return first, second, third
    if second.isalpha() or (day_first and first.isdigit()):
        return third, second, first
    return third, first, second
