"""One column of a table, seen as numbers, as categories and as clean text."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.messages import Message, Refused
from scoring.tables import Table

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# What R, pandas, Excel, SQL and the UCI files write for "no value". "None" is a common class.
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "#N/D", "<NA>", "NaN", "nan", "NULL", "null", "?")
MAX_NUMERIC_CLASSES = 20
SHOWN = 5


class Column:
    def __init__(self, table: Table, name: str) -> None:
        if name not in table.names:
            raise Refused(
                Message(
                    "The table has no column “%(name)s”. Choose one of: %(names)s.",
                    {"name": name, "names": listing(table.names, 20)},
                )
            )
        self.table = table
        self.name = name
        self.text: pa.Array = table.text(name)

    @cached_property
    def missing(self) -> Flags:
        return flags(pc.is_in(self.text, pa.array(MISSING, self.text.type)))

    @cached_property
    def numbers(self) -> Floats:
        return self.table.numbers(self.name)

    @cached_property
    def stray(self) -> Flags:
        """Cells that hold something other than a finite number."""
        return ~self.missing & ~np.isfinite(self.numbers)

    @cached_property
    def is_numeric(self) -> bool:
        return not self.stray.any() and not self.missing.all()

    @cached_property
    def is_integer(self) -> bool:
        return self.is_numeric and bool((self.numbers[~self.missing] % 1 == 0).all())

    @cached_property
    def codes(self) -> Ints:
        """0, 1, ... for the distinct values, and -1 where missing. 1 and 1.0 are one value."""
        codes = np.full(len(self.text), -1, dtype=np.int64)
        present = ~self.missing
        # Floats cannot tell long serial numbers apart.
        if self.is_numeric and np.abs(self.numbers[present]).max() < 2**53:
            codes[present] = recode(self.numbers[present])
        else:
            codes[present] = text_codes(self.text.filter(pa.array(present)))
        return codes

    @cached_property
    def n_distinct(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @property
    def is_unique(self) -> bool:
        return self.n_distinct == len(self.text)

    @cached_property
    def is_quantity(self) -> bool:
        """Whether, as a target, it calls for regression."""
        if not self.is_numeric or self.n_distinct <= 2:
            return False
        rows_per_value = int((~self.missing).sum()) / self.n_distinct
        if not self.is_integer or rows_per_value < 3:
            return True
        if self.n_distinct <= MAX_NUMERIC_CLASSES:
            return False
        counts = np.bincount(self.codes[~self.missing])
        numbered = np.nanmin(self.numbers) in (0, 1) and np.nanmax(self.numbers) <= self.n_distinct
        return not (numbered and counts.min() >= 10 and counts.max() <= 2 * counts.min())

    def clean(self) -> pa.Array:
        """The cells as written, but with numbers as pandas and R read them by default."""
        parsed = np.isfinite(self.numbers)
        if parsed.sum() <= self.stray.sum():
            return self.text
        plain = pc.match_substring_regex(self.text, r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$")
        as_plain = pc.cast(pc.if_else(plain, self.text, "nan"), pa.float64()).to_numpy()
        rewrite = pa.array(parsed & (as_plain != self.numbers))
        return pc.if_else(rewrite, pc.cast(pa.array(self.numbers), self.text.type), self.text)

    def lines(self, rows: Flags) -> str:
        return listing(self.table.line(int(row)) for row in np.flatnonzero(rows))

    def first(self, rows: Flags) -> str:
        return shorten(self.text[int(rows.argmax())].as_py())


def text_column(name: str, text: pa.Array) -> Column:
    table = Table([name], [pa.chunked_array([text])], range(len(text)))
    return Column(table, table.names[0])


def flags(array: pa.Array) -> Flags:
    return np.asarray(array.to_numpy(zero_copy_only=False), dtype=bool)


def recode(values: NDArray[np.generic]) -> Ints:
    """Dense codes in the order of the values."""
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


def text_codes(text: pa.Array) -> Ints:
    return np.asarray(pc.dictionary_encode(text).indices, dtype=np.int64)


def words(name: str) -> list[str]:
    """The lower-case words of a column's name: PassengerId, passenger_id and so on."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listing(items: Iterable[object], shown: int = SHOWN) -> str:
    head = [shorten(str(item)) for item in islice(items, shown + 1)]
    return ", ".join(head[:shown] + ["…"] * (len(head) > shown))
