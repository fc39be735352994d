"""A table of text cells that remembers where each row came from."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.messages import Message
from scoring.tables import numbers
from scoring.tables.limits import Limits


@dataclass(frozen=True, eq=False)
class Table:
    """A column is asked for by its name or its position."""

    header: list[str]  # as written, so possibly blank or repeated
    columns: list[pa.ChunkedArray]  # as written, not yet trimmed
    lines: range | NDArray[np.int64]
    header_line: int = 1
    style: numbers.Style = field(default_factory=numbers.Style)
    typed: Collection[str] = ()  # columns stored as numbers, whose decimal point is beyond doubt
    notices: list[Message] = field(default_factory=list)

    @cached_property
    def names(self) -> list[str]:
        """The header made unique as pandas does it: `Unnamed: 0`, `x`, `x.1`."""
        names: dict[str, None] = {}
        repeats: Counter[str] = Counter()
        written = set(self.header)
        for position, cell in enumerate(self.header):
            name = stem = cell or f"Unnamed: {position}"
            while name in names or (name != cell and name in written):
                repeats[stem] += 1
                name = f"{stem}.{repeats[stem]}"
            names[name] = None
        return list(names)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @property
    def n_rows(self) -> int:
        return len(self.lines)

    def raw(self, column: str | int) -> pa.ChunkedArray:
        return self.columns[self._positions[column] if isinstance(column, str) else column]

    def text(self, column: str | int) -> pa.Array:
        """Trimmed strings, with "" for an empty cell."""
        return pc.utf8_trim_whitespace(self.raw(column)).combine_chunks()

    def numbers(self, column: str | int) -> NDArray[np.float64]:
        """NaN where a cell is not a number."""
        name = column if isinstance(column, str) else self.names[column]
        return numbers.parse(self.raw(name), numbers.Style() if name in self.typed else self.style)

    def line(self, row: int) -> int:
        """The line of the file, from 1, on which a row starts."""
        return int(self.lines[row])

    def where(self, column: str | int, marked: NDArray[np.bool_]) -> dict[str, str | int]:
        """A message's `count`, `lines` and `values` for the marked cells of a column."""
        rows = np.flatnonzero(marked)
        cells = pc.unique(self.raw(column).take(rows[:1000]))[:6].to_pylist()
        lines = [self.line(row) for row in rows[:6]]
        return {"count": len(rows), "lines": listing(lines), "values": listing(cells)}

    def take(self, rows: NDArray[np.int64]) -> Self:
        columns = [cells.take(rows) for cells in self.columns]
        return replace(self, columns=columns, lines=positions(self.lines)[rows])

    def without_header(self) -> Self:
        """The same file, read as having no header: what seemed one becomes the first row."""
        return replace(
            self,
            header=[""] * len(self.header),
            columns=[
                pa.chunked_array([pa.array([cell], pa.string()), *column.chunks])
                for cell, column in zip(self.header, self.columns, strict=True)
            ],
            lines=np.insert(positions(self.lines), 0, self.header_line),
        )


def positions(lines: range | NDArray[np.int64]) -> NDArray[np.int64]:
    return np.arange(lines.start, lines.stop) if isinstance(lines, range) else lines


def is_blank(cells: pa.ChunkedArray) -> NDArray[np.bool_]:
    lengths, spaces = pc.binary_length(cells), pc.utf8_is_space(cells)
    blank = lengths.to_numpy() == 0
    if pc.any(spaces).as_py():
        blank |= spaces.to_numpy(zero_copy_only=False)
    return np.asarray(blank)


def tidy(table: Table, limits: Limits) -> Table:
    """Hold a table to the limits, and drop its empty rows and its empty unnamed columns."""
    kept = [
        (name, cells)
        for name, cells in zip(table.header, table.columns, strict=True)
        if name or (len(cells) and cells[0].as_py().strip()) or not is_blank(cells).all()
    ]
    header, columns, lines = [name for name, _ in kept], [cells for _, cells in kept], table.lines
    empty = np.ones(table.n_rows, dtype=bool)
    for cells in columns:
        if empty.any():
            empty &= is_blank(cells)
        if pc.binary_length(cells).to_numpy().max(initial=0) > limits.max_cell_length:
            limits.check_cell(pc.max(pc.utf8_length(cells)).as_py())
    if empty.any():
        mask = pa.array(~empty)
        columns, lines = [cells.filter(mask) for cells in columns], positions(lines)[~empty]
    limits.check_shape(len(lines), len(header))
    return replace(table, header=header, columns=columns, lines=lines)


def listing(values: Sequence[object], most: int = 5) -> str:
    """The first few values, each cut short, for a message."""
    texts = (" ".join(str(value).split()) or '""' for value in values[:most])
    shown = [text if len(text) <= 40 else text[:39] + "…" for text in texts]
    return ", ".join(shown + ["…"] * (len(values) > most))
