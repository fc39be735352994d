"""Columns that name or count rows. In a sorted table their order gives the target away."""

import numpy as np
import pyarrow.compute as pc

from scoring.datasets.columns import Column, Flags, Floats, Ints, recode, words

ID_WORDS = {"id", "ids", "uuid", "identifier", "identificador"}
ID_NAMES = {
    *("index", "idx", "indice", "índice", "unnamed", "row", "rowid", "rownames", "fila"),
    *("no", "nr", "nro", "obs", "folio", "key", "row number", "row names"),
}
TIME_WORDS = {
    *("t", "time", "timestamp", "date", "year", "month", "week", "day", "hour", "period"),
    *("tiempo", "fecha", "año", "anio", "mes", "semana", "día", "dia", "hora", "periodo"),
}
DATE_PATTERN = r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"


def named_like_id(name: str) -> bool:
    parts = words(name)
    return name in ("", "#") or bool(ID_WORDS & set(parts)) or " ".join(parts) in ID_NAMES


def tells_time(column: Column) -> bool:
    if TIME_WORDS & set(words(column.name)):
        return True
    return bool(pc.all(pc.match_substring_regex(column.text[:100], DATE_PATTERN)).as_py())


def natural_order(column: Column) -> Ints:
    """Each cell's rank, with S2 before S10."""
    if column.is_numeric:
        return recode(column.numbers)
    padded = pc.replace_substring_regex(column.text, r"(\d+)", "0" * 12 + r"\1")
    padded = pc.replace_substring_regex(padded, r"0*(\d{12})", r"\1")
    return np.asarray(pc.rank(padded, tiebreaker="dense"), dtype=np.int64) - 1


def is_identifier(column: Column) -> bool:
    """A name for each row, or a plain count of the rows, whatever it is called."""
    if not (column.is_integer or not column.is_numeric):
        return False
    if named_like_id(column.name):
        return column.n_distinct >= 0.9 * len(column.text)
    if not column.is_integer or tells_time(column) or len(column.table.names) <= 2:
        return False
    return column.numbers[0] in (0, 1) and bool((np.diff(column.numbers) == 1).all())


def is_serial(column: Column, target: Column) -> bool:
    """Numbered like records: consecutive, or rising down the file, or a prefix and a number."""
    n_rows = len(column.text)
    if column.n_distinct < 0.9 * n_rows or tells_time(column):
        return False
    if not column.is_numeric:
        stems = pc.replace_substring_regex(column.text, r"\d+", "")
        return bool(pc.count_distinct(stems).as_py() == 1)
    if not column.is_integer:
        return False
    steps = np.diff(column.numbers)
    consecutive = np.nanmax(column.numbers) - np.nanmin(column.numbers) < 1.1 * n_rows
    if consecutive or not ((steps > 0).all() or (steps < 0).all()):
        return bool(consecutive)
    # A table may be sorted by a real feature. That has wide gaps, and leaves the target unsorted.
    runs = 1 + np.count_nonzero(np.diff(target.codes[~target.missing]))
    return bool(np.median(np.abs(steps)) <= 2 or runs == target.n_distinct)


def follows_order(values: Ints | Floats, quantity: bool) -> bool:
    """Whether neighbours in this sequence of labels are far more alike than chance allows."""
    n = len(values)
    if n < 8 or (values == values[0]).all():
        return False
    codes = recode(values)
    if quantity:
        centred = codes - codes.mean()
        likeness = float(centred[1:] @ centred[:-1] / (centred @ centred))
    else:
        chance = float(((np.bincount(codes) / n) ** 2).sum())
        likeness = (float((codes[1:] == codes[:-1]).mean()) - chance) / (1 - chance)
    return likeness > max(0.1, min(0.7, 4 / n**0.5))


def orders_target(column: Column, target: Column, rows: Flags) -> bool:
    """Whether rows with neighbouring values of the column have like targets."""
    first = np.unique(natural_order(column)[rows], return_index=True)[1]
    return follows_order(target.codes[rows][first], target.is_quantity)
