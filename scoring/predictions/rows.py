"""Find a file's ids, and match its rows to the solution's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.answer_key import AnswerKey
from scoring.ids import NO_INTEGER, Ids, Integers, integers
from scoring.messages import Message, Refused
from scoring.tables import Table, listing, name_key
from scoring.tables.layout import INDEX_NAME, NUMBER
from scoring.tables.numbers import matches
from scoring.tables.table import is_blank

SAMPLE = 20


class Located(NamedTuple):
    table: Table
    id_position: int | None
    headerless: bool = False


def positions_named(table: Table, name: str) -> list[int]:
    """The columns with this name. Copies count as one; columns that differ are refused."""
    found = [place for place, cell in enumerate(table.header) if cell == name]
    key = name_key(name)
    found = found or [place for place, cell in enumerate(table.header) if name_key(cell) == key]
    check_copies(table, found, name)
    return found[:1]


def check_copies(table: Table, positions: list[int], name: str) -> None:
    if any(not table.raw(place).equals(table.raw(positions[0])) for place in positions[1:]):
        raise Refused(
            Message(
                "The file has more than one column called “%(name)s”, and they differ. Keep only "
                "the right one.",
                {"name": name},
            )
        )


def lacks_header(table: Table, ids: Ids) -> bool:
    """Whether the first row has an id that no other row has, or is one row of numbers too few."""
    rows = ids.find(pa.chunked_array([table.header], pa.string()))
    for place in np.flatnonzero(rows >= 0)[:3]:
        below = ids.find(table.raw(int(place)))
        if rows[place] not in below and 2 * (below >= 0).sum() >= len(below):
            return True
    return table.n_rows == len(ids) - 1 and all(map(NUMBER.fullmatch, table.header))


def guess_id_column(table: Table, key: AnswerKey) -> int | None:
    """The column that holds the ids, or else the one that was most likely meant to."""
    taken = {name_key(name) for name in key.prediction_columns}
    places = [p for p, cell in enumerate(table.header) if name_key(cell) not in taken]
    if not places or len(table.header) == 1:
        return None
    samples = [table.raw(place)[:SAMPLE].combine_chunks() for place in places]
    known = key.index.find(pa.chunked_array(samples)).reshape(len(places), -1)
    hits = [len(set(rows[rows >= 0])) for rows in known]
    best = [place for place, count in zip(places, hits, strict=True) if count == max(hits)][:5]
    if 2 * max(hits) <= known.shape[1]:
        first = samples[0]
        return 0 if places[0] == 0 and len(pc.unique(first)) == len(first) else None
    found = {place: key.index.find(table.raw(place)) for place in best}
    whole = [place for place in best if key.index.are_all(found[place])]
    # Row numbers can pass for ids, so a column with a name of its own comes first.
    whole = [place for place in whole if not INDEX_NAME.fullmatch(table.header[place])] or whole
    if any(not np.array_equal(found[place], found[whole[0]]) for place in whole[1:]):
        raise Refused(
            Message(
                "More than one column could hold the ids. Start the file with the header "
                "%(header)s.",
                {"header": wanted_header(key)},
            )
        )
    return (whole or best)[0]


def wanted_header(key: AnswerKey) -> str:
    names = [key.id_column, *key.prediction_columns]
    return ",".join(names if len(names) <= 12 else [*names[:10], "…", names[-1]])


def locate(table: Table, key: AnswerKey) -> Located:
    if found := positions_named(table, key.id_column):
        located = Located(table, found[0])
    else:
        if headerless := lacks_header(table, key.index):
            table = table.without_header()
        place = guess_id_column(table, key) if table.n_rows else None
        notices = list(table.notices)
        if headerless:
            notices.append(Message("The file has no header, so its first line was read as data."))
        if place is not None:
            notices.append(
                Message(
                    "No column is called “%(name)s”, so the ids were read from column %(place)s.",
                    {"name": key.id_column, "place": place + 1},
                )
            )
        located = Located(replace(table, notices=notices), place, headerless)
    if not table.n_rows:
        raise Refused(
            Message(
                "The file has no rows of predictions. It needs the header %(header)s and then "
                "one row for each of the %(count)s ids.",
                {"header": wanted_header(key), "count": key.n_rows},
            )
        )
    return located


def match_rows(located: Located, key: AnswerKey, errors: list[Message]) -> Integers | None:
    """For each row of the solution, the file's row. None if they are in the same order."""
    table, place, _ = located
    if place is None:
        errors.append(
            Message(
                "The file has no column “%(name)s” with the ids of the test rows, and rows are "
                "never matched by their order. Add it: df.insert(0, %(quoted)s, "
                "test[%(quoted)s].values) in pandas, or df[[%(quoted)s]] <- test[[%(quoted)s]] "
                "in R.",
                {"name": key.id_column, "quoted": f'"{key.id_column}"'},
            )
        )
        return None
    cells = table.raw(place)
    if cells.equals(pa.chunked_array([key.ids])):
        return None
    rows = key.index.find(cells)
    if not key.index.are_all(rows):
        errors += id_errors(table, place, rows, key)
        return None
    order = np.empty(len(rows), dtype=np.int64)
    order[rows] = np.arange(len(rows))
    return order


def id_errors(table: Table, place: int, rows: Integers, key: AnswerKey) -> Iterator[Message]:
    ids = key.index
    counts = np.bincount(rows + 1, minlength=len(ids) + 1)[1:]
    if len(missing := ids.order[counts[ids.order] == 0]):
        yield Message(
            "Some ids of the test set have no row: %(ids)s (%(count)s of %(total)s). Predict "
            "every row; dropna() in pandas and na.omit() in R remove rows with missing values.",
            {
                "ids": listing(ids.text.take(missing[:6]).to_pylist()),
                "count": len(missing),
                "total": len(ids),
            },
        )
    if (blank := is_blank(table.raw(place))).any():
        yield Message(
            "Some rows have no id (%(count)s in all; lines %(lines)s). In pandas this comes from "
            "joining columns whose indexes differ: use .values or reset_index(drop=True).",
            table.where(place, blank),
        )
    if (unknown := (rows < 0) & ~blank).any():
        yield Message(
            "Some ids are not in the test set: %(values)s (%(count)s in all; lines %(lines)s). "
            "Take the ids from the test file: test[%(quoted)s] in pandas, or test[[%(quoted)s]] "
            "in R.",
            {"quoted": f'"{key.id_column}"', **table.where(place, unknown)},
        )
        if hint := likely_cause(table.text(place), unknown, ids):
            yield hint
    if counts.max() > 1:
        yield Message(
            "Some ids are on more than one row: %(values)s (%(count)s rows in all; lines "
            "%(lines)s). Keep one row for each id; a merge or a file written twice can repeat "
            "them. Find them with duplicated() in pandas or R.",
            table.where(place, (rows >= 0) & (counts[rows] > 1)),
        )


def likely_cause(cells: pa.Array, unknown: np.typing.NDArray[np.bool_], ids: Ids) -> Message | None:
    numbers = integers(cells)
    if len(cells) == len(ids) and (numbers != NO_INTEGER).all():
        for shift in (1, -1) if ids.numbers is not None else ():
            if ids.are_all(ids.find_numbers(numbers - shift)):
                return Message(
                    "The ids look shifted by one: they start at %(yours)s, and the test set's at "
                    "%(first)s. Python counts rows from 0 and R from 1, so copy the ids instead "
                    "of counting.",
                    {"yours": int(numbers.min()), "first": int(ids.ascending[0])},
                )
        if numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
            return Message("The ids look like row numbers, not the ids of the test file.")
    strange = cells.filter(unknown)[:SAMPLE]
    if matches(strange, r"^\d([.,]\d+)?[eE]\+\d+$|^\d{15}0+$").all():
        return Message(
            "The ids look rounded, as a spreadsheet or a float does to long numbers. Read them "
            'as text: dtype=str in pandas, or colClasses = "character" in R.'
        )
    if ids.numbers is None:
        bare = pc.utf8_ltrim(pc.replace_substring(ids.text, "_", ""), "0")  # int("0013_01") works
        written = pa.array([re.sub(r"^0+|\.0$", "", cell) for cell in strange.to_pylist()])
        if pc.all(pc.is_in(written, value_set=bare)).as_py():
            return Message(
                "The ids seem to have been read as numbers, which loses leading zeros. Read them "
                'as text: dtype=str in pandas, or colClasses = "character" in R.'
            )
    if unknown.all():
        return Message("None of the ids match. Check that you predicted the test file's rows.")
    return None
