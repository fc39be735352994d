"""A solution's ids, and the way from a file's ids to its rows."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Self
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.tables.numbers import cast, matches

Integers = NDArray[np.int64]

NO_INTEGER = np.iinfo(np.int64).min
# As programs write integers. Without its plus sign, `1e5` may as well be a hash.
WRITTEN_INTEGER = r"^((0|-?[1-9]\d*)([.,]0+)?|-?[1-9]([.,]\d+)?[eE]\+\d\d|0\.0+[eE]\+00)$"
GROUPED = r"^-?[1-9]\d{0,2}([.,' \x{a0}\x{202f}]\d{3})+([.,]0{1,2})?$"
DECIMAL = re.compile(r"[+-]?\d{1,20}([.,]\d{0,30})?([eE][+-]?\d{1,3})?", re.ASCII)
FIRST_BYTES = np.array([256**count - 1 for count in range(9)], dtype=np.uint64)


def exact_integer(cell: str) -> int:
    if not DECIMAL.fullmatch(cell):
        return NO_INTEGER
    value = Decimal(cell.replace(",", "."))
    return int(value) if abs(value) < 2**63 and value == int(value) else NO_INTEGER


def integers(cells: pa.Array) -> Integers:
    """Exact values, with NO_INTEGER for the other cells."""
    if (plain := cast(cells, pa.int64())) is not None:
        return np.asarray(plain.to_numpy(zero_copy_only=False))
    cells = pc.utf8_trim_whitespace(cells)
    values = np.full(len(cells), NO_INTEGER)
    # Fifteen digits pass through a float unharmed; only longer numbers need exact arithmetic.
    short = matches(cells, r"^[+-]?(\d{1,15}([.,]0*)?|\d([.,]\d{0,14}0*)?[eE]\+?(0?\d|1[0-4]))$")
    floats = pc.cast(pc.replace_substring(cells.filter(short), ",", "."), pa.float64()).to_numpy()
    values[short] = np.where(floats == np.rint(floats), floats, NO_INTEGER)
    long = ~short & matches(cells, r"^[+-]?(\d{16,19}([.,]0*)?|\d[\d.,]*[eE][+-]?\d+)$")
    values[long] = [exact_integer(cell) for cell in cells.filter(long).to_pylist()]
    return values


def ungrouped(cells: pa.Array) -> pa.Array | None:
    """The cells without thousands separators, if any could have one."""
    cells = pc.utf8_trim_whitespace(cells)
    if not (grouped := matches(cells, GROUPED)).any():
        return None
    whole = pc.replace_substring_regex(cells, r"[.,]0{1,2}$", "")
    return pc.if_else(grouped, pc.replace_substring_regex(whole, r"[^\d-]", ""), whole)


def composed(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_trim_whitespace(cells)
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    # Arrow has an NFC of its own, but it leaves text decomposed.
    return pa.array([normalize("NFC", cell) for cell in cells.to_pylist()], pa.string())


def fingerprints(cells: pa.StringArray) -> NDArray[np.uint64]:
    """A quick, weak hash of each string's first 64 bytes, eight at a time."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset).astype(np.intp)
    text = (data[bounds[0] : bounds[-1]].to_pybytes() if data else b"") + bytes(72)
    words = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    starts, lengths = bounds[:-1] - bounds[0], np.diff(bounds)
    hashes = np.zeros(len(cells), dtype=np.uint64)
    for start in range(0, min(int(lengths.max(initial=0)), 64), 8):
        word = words[starts + start] & FIRST_BYTES.take(lengths - start, mode="clip")
        word *= np.uint64(0x9E3779B97F4A7C15 + 2 * start)
        hashes += (word ^ (word >> 32)) * np.uint64(0xD6E8FEB86659FD93)
    return hashes


def by_fingerprint(cells: pa.ChunkedArray | pa.Array) -> Integers:
    """The rows in an order that two shuffles of the same strings share, but for a few ties."""
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    packed = np.concatenate(
        [fingerprints(c[i : i + 32_768]) for c in chunks for i in range(0, len(c), 32_768)]
    )
    # With the row in its low bits, a plain sort does the work of a slower argsort.
    low = np.uint64(2 ** len(cells).bit_length() - 1)
    packed &= ~low
    packed |= np.arange(len(cells), dtype=np.uint64)
    packed.sort()
    packed &= low
    return packed.view(np.int64)


def positions_in(cells: pa.ChunkedArray, among: pa.Array) -> Integers:
    rows = pc.index_in(cells, value_set=among).fill_null(-1)
    return np.asarray(rows.to_numpy(zero_copy_only=False), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Ids:
    text: pa.Array
    numbers: Integers | None  # if every id is an integer

    @classmethod
    def of(cls, cells: pa.Array) -> Self:
        if (plain := cast(cells, pa.int64())) and pc.cast(plain, pa.string()).equals(cells):
            return cls(cells, plain.to_numpy())
        if matches(cells[:32], WRITTEN_INTEGER).all() and matches(cells, WRITTEN_INTEGER).all():
            numbers = integers(cells)
            if (numbers != NO_INTEGER).all():
                return cls(pc.cast(pa.array(numbers), pa.string()), numbers)
        return cls(composed(cells), None)

    def __len__(self) -> int:
        return len(self.text)

    @cached_property
    def order(self) -> Integers:
        """The rows by id. Messages list ids this way: the solution's own order may tell tales."""
        if self.numbers is None:
            return np.asarray(pc.sort_indices(self.text).to_numpy(), dtype=np.int64)
        return np.argsort(self.numbers, kind="stable")

    @cached_property
    def ascending(self) -> Integers:
        assert self.numbers is not None
        return self.numbers[self.order]

    @cached_property
    def _directory(self) -> NDArray[np.int32] | None:
        """The row of each number from the lowest id on, unless the ids are too far apart."""
        low, high = int(self.ascending[0]), int(self.ascending[-1])
        if high - low > 8 * len(self):
            return None
        rows = np.full(high - low + 2, -1, dtype=np.int32)  # the last stands for all other numbers
        rows[self.ascending - low] = self.order
        return rows

    def repeated(self) -> NDArray[np.bool_]:
        """The rows whose id another row has too, but for one row of each id."""
        ordered = self.text.take(self.order) if self.numbers is None else pa.array(self.ascending)
        marks = np.zeros(len(self), dtype=bool)
        marks[self.order[1:]] = pc.equal(ordered[1:], ordered[:-1]).to_numpy(zero_copy_only=False)
        return marks

    def find_numbers(self, numbers: Integers) -> Integers:
        if (directory := self._directory) is not None:
            offsets = (numbers - self.ascending[0]).view(np.uint64)
            places = np.minimum(offsets, len(directory) - 1).view(np.int64)
            return np.asarray(directory[places], dtype=np.int64)
        order = np.argsort(numbers)  # searching in order spares the processor's cache
        sought = numbers[order]
        rows = np.empty(len(numbers), dtype=np.int64)
        if np.array_equal(sought, self.ascending):
            rows[order] = self.order
        else:
            places = np.minimum(self.ascending.searchsorted(sought), len(self) - 1)
            rows[order] = np.where(self.ascending[places] == sought, self.order[places], -1)
        return rows

    @cached_property
    def _by_fingerprint(self) -> Integers:
        return by_fingerprint(self.text)

    def _unshuffle(self, cells: pa.ChunkedArray) -> Integers | None:
        """Pair the cells with the ids by fingerprint, then check every pair.

        Arrow's own look-up builds a hash table for each file, and takes four times as long.
        """
        rows = np.empty(len(self), dtype=np.int64)
        rows[by_fingerprint(cells)] = self._by_fingerprint
        paired = self.text.take(rows)
        if cells.equals(pa.chunked_array([paired])):
            return rows
        wrong = np.flatnonzero(pc.not_equal(cells, paired).to_numpy())
        if len(wrong) > len(rows) // 100:
            return None
        swaps = positions_in(cells.take(wrong), paired.take(wrong))
        rows[wrong] = rows[wrong[swaps]]
        return rows if (swaps >= 0).all() else None

    def find(self, cells: pa.ChunkedArray) -> Integers:
        """The solution's row for each cell, or -1."""
        if self.numbers is None:
            rows = self._unshuffle(cells) if len(cells) == len(self) else None
            return positions_in(composed(cells), self.text) if rows is None else rows
        rows = self.find_numbers(integers(cells))
        if not self.are_all(rows) and (plain := ungrouped(cells)) is not None:
            # `1.000` is one or a thousand, and at most one reading gives every id once.
            other = self.find_numbers(integers(plain))
            if len(np.unique(other)) > len(np.unique(rows)):
                return other
        return rows

    def are_all(self, rows: Integers) -> bool:
        """Whether `rows` has each of the solution's rows exactly once."""
        if len(rows) != len(self):
            return False
        seen = np.zeros(len(self) + 1, dtype=bool)
        seen[rows] = True
        return bool(seen[:-1].all())
