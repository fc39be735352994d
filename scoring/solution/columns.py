"""Which column of a solution is which, and the columns that describe its rows."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.classes import encode
from scoring.ids import Ids
from scoring.messages import Message, Refused
from scoring.metrics.base import LARGEST, Floats, Metric
from scoring.tables import Table, listing, name_key
from scoring.tables.layout import INDEX_NAME, has_number
from scoring.tables.numbers import matches
from scoring.tables.table import is_blank

PUBLIC, PRIVATE, IGNORED = range(3)
USAGES = {"public": PUBLIC, "private": PRIVATE, "ignored": IGNORED}
ID_NAME = re.compile(r"(?i:^id($|[\W_])|[\W_]id$)|[a-z]I[dD]$|^[Ii][dD][A-Z]")


class Roles(NamedTuple):
    id: str
    targets: list[str]
    usage: str | None = None
    weight: str | None = None
    group: str | None = None


def named(names: list[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in reversed(names) if name_key(name) == name_key(wanted)), None)


def could_be_id(table: Table, name: str) -> bool:
    """A few repeats are a fault of the id column; many, or fractions, mean a target."""
    cells = table.raw(name)
    varied = 4 * pc.count_distinct(cells).as_py() >= 3 * len(cells)
    return bool(varied and not matches(cells[:1000], r"^\s*-?\d*[.,]\d*[1-9]\d*\s*$").any())


def find_id(table: Table, names: list[str], wanted: str | None) -> str:
    if wanted and (name := named(names, wanted)):
        return name
    if wanted and not (wanted == "id" and not table.header[0]):  # an unnamed id is called so
        raise Refused(
            Message(
                "The solution has no id column “%(name)s”. Its columns are: %(names)s.",
                {"name": wanted, "names": listing(table.names, 10)},
            )
        )
    if ID_NAME.search(names[0]):
        return names[0]
    for name in names[1:]:
        if ID_NAME.search(name) and (name_key(name) == "id" or could_be_id(table, name)):
            return name
    return next((name for name in names if could_be_id(table, name)), names[0])


def without_index(table: Table, names: list[str], wanted: str | None) -> list[str]:
    """An unnamed first column is the id itself, unless an id and a target follow it."""
    rest = [name for name in names[1:] if name_key(name) not in ("weight", "group")]
    if names[0] == wanted or not INDEX_NAME.fullmatch(table.header[0]) or len(names) < 3:
        return names
    if named(rest, wanted or "id") or any(ID_NAME.search(name) for name in rest):
        return names[1:]
    return names[1:] if len(rest) > 1 and could_be_id(table, rest[0]) else names


def find_roles(table: Table, id_column: str | None, metric: Metric) -> Roles:
    names = list(table.names)
    usage = named(names, "Usage")
    if usage and (len(names) > 2 or table.text(usage)[0].as_py().casefold() in USAGES):
        names.remove(usage)
    else:
        usage = None
    if len(names) < 2 or has_number(table.header[:1]):
        raise Refused(
            Message(
                "A solution needs a header that names an id column and a target column, such as "
                "id,target,Usage. This one starts with: %(names)s.",
                {"names": listing(table.header, 10)},
            )
        )
    names = without_index(table, names, id_column)
    names.remove(id_name := find_id(table, names, id_column))
    special: dict[str, str] = {}
    for name in names[::-1]:  # a lone Weight or Group is the target
        if len(names) > 1 and name_key(name) in {"weight", "group"} - special.keys():
            names.remove(special.setdefault(name_key(name), name))
    weight = special.get("weight")
    if metric.takes == "numbers" and weight not in (None, "Weight") and usage != "usage":
        raise Refused(
            Message(
                "The column “%(name)s” could hold row weights or a target. Call it Weight if it "
                "holds row weights, and otherwise something like weight_kg.",
                {"name": str(weight)},
            )
        )
    if unclear := [n for n in names if table.header[table.names.index(n)] != n]:
        raise Refused(
            Message(
                "Some columns of the solution have no name, or share one: %(names)s. Name or "
                "remove them.",
                {"names": listing(unclear)},
            )
        )
    return Roles(id_name, names, usage, weight, special.get("group"))


def read_ids(table: Table, name: str, errors: list[Message]) -> Ids:
    ids = Ids.of(table.text(name))
    if (blank := is_blank(ids.text)).any():
        errors.append(
            Message(
                "Some rows have no id (%(count)s in all; lines %(lines)s). Fill them in or "
                "remove them.",
                table.where(name, blank),
            )
        )
    if (repeated := ids.repeated() & ~blank).any():
        errors.append(
            Message(
                "Some ids in the column “%(name)s” are repeated: %(values)s (%(count)s in all; "
                "lines %(lines)s). Each row needs an id of its own.",
                {"name": name, **table.where(name, repeated)},
            )
        )
    return ids


def read_usage(table: Table, name: str | None, errors: list[Message]) -> NDArray[np.int32]:
    if name is None:
        return np.full(table.n_rows, PUBLIC, dtype=np.int32)
    usage = encode(table.raw(name), lambda cell: USAGES.get(cell.strip().casefold(), -1))
    if (usage < 0).any():
        errors.append(
            Message(
                "Usage must be Public, Private or Ignored, but some rows have %(values)s "
                "(%(count)s in all; lines %(lines)s).",
                table.where(name, usage < 0),
            )
        )
    elif not (usage == PUBLIC).any():
        errors.append(Message("No row has the Usage Public, so there would be no public score."))
    return usage


def read_weights(
    table: Table, name: str, scored: NDArray[np.bool_], errors: list[Message]
) -> Floats:
    weights = np.where(scored, table.numbers(name), 0.0)
    if (bad := ~((weights >= 0) & (weights <= LARGEST))).any():
        errors.append(
            Message(
                "A weight must be a number, 0 or more, but some rows have %(values)s (%(count)s "
                "in all; lines %(lines)s).",
                table.where(name, bad),
            )
        )
    return weights


def read_groups(cells: pa.Array) -> NDArray[np.int64]:
    """Codes from 0. A row without a group is a group of its own."""
    codes = pc.dictionary_encode(cells).indices.to_numpy().astype(np.int64)
    blank = is_blank(cells)
    codes[blank] = len(codes) + np.arange(blank.sum())
    return np.unique(codes, return_inverse=True)[1]
