"""A command's answer: a table to read, or CSV or JSON for a script."""

from __future__ import annotations

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from referee_client.results import Rows
from referee_client.text import in_bytes, plain


def as_json(data: object) -> None:
    print(json.dumps(data))


def say(options: Namespace, data: object, *lines: str) -> None:
    if options.format == "json":
        as_json(data)
    elif lines:
        print(*map(plain, lines), sep="\n")


def table(
    options: Namespace,
    rows: Sequence[dict[str, Any]],
    columns: Mapping[str, str],
    empty: str,
    shown: Sequence[str] = (),
) -> None:
    """`columns` maps headings to the API's fields. `shown` picks the ones for people."""
    rows = rows[: options.page_size]
    if options.format == "json":
        as_json(rows)
    elif options.format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_inert(row.get(name)) for name in columns.values()] for row in rows)
    elif rows:
        readable = [
            {heading: _readable(name, row.get(name)) for heading, name in columns.items()}
            for row in rows
        ]
        filled = [name for name in shown or columns if any(_has(row[name]) for row in readable)]
        print(Rows(readable, filled))
    else:
        print(empty)


def _has(value: object) -> bool:
    return value is not None and value is not False and value != ""


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _readable(name: str, value: Any) -> object:
    if name.endswith("_at") and value:
        moment = datetime.fromisoformat(value.replace("Z", "+00:00")).astimezone()
        return moment.isoformat(" ", "minutes")
    return in_bytes(value) if name == "size" else value
