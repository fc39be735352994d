"""Columns of text as numbers, with a decimal point or a decimal comma."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

EXPONENT = r"([eE][+-]?\d+)?"
GAP = r"[ \x{a0}\x{202f}']"
POINT = rf"^[+-]?(\d+\.?\d*|\.\d+){EXPONENT}$|^[+-]?(?i:inf|infinity)$"
COMMA = rf"^[+-]?\d*,\d+{EXPONENT}$"
GROUPED_POINT = r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"
GROUPED_COMMA = r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"
GROUPED_BY_GAPS = rf"^[+-]?[1-9]\d{{0,2}}({GAP}\d{{3}})+([.,]\d*)?$"
EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
SURE_POINT = r"\.(\d\d?|\d{4,})$|^-?(0|\d{4,})\.|[eE]"


class Style(NamedTuple):
    """What the rest of a file says about its numbers."""

    semicolons: bool = False
    decimal_commas: bool = False
    spreadsheet: bool = False  # tabs, or numbers that a workbook keeps as text

    @property
    def regional(self) -> bool:
        """Whether a spreadsheet that groups thousands with points may have written the file."""
        return self.semicolons or self.spreadsheet or self.decimal_commas


def matches(cells: pa.Array, pattern: str) -> NDArray[np.bool_]:
    found = pc.match_substring_regex(cells, pattern)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def cast(cells: pa.Array, kind: pa.DataType) -> pa.Array | None:
    """The cells as `kind`, if they all are in its plain form."""
    try:
        pc.cast(cells[:32], kind)  # Arrow reads on after a failure, slowly
        return pc.cast(cells, kind)
    except pa.ArrowInvalid:
        return None


def parse(cells: pa.Array, style: Style) -> NDArray[np.float64]:
    """NaN where a cell is no number, or where its column leaves open what `1,234` means."""
    plain = cast(cells, pa.float64())
    if plain is not None and (not style.regional or matches(cells[:32], SURE_POINT).any()):
        return np.array(plain.to_numpy(zero_copy_only=False))
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "−", "-")
    if (spaced := matches(cells, GROUPED_BY_GAPS)).any():
        cells = pc.if_else(spaced, pc.replace_substring_regex(cells, GAP, ""), cells)
    point = matches(cells, f"{POINT}|{GROUPED_POINT}")
    comma = matches(cells, f"{COMMA}|{GROUPED_COMMA}") | (point & ~matches(cells, "[.,]"))
    either = matches(cells, EITHER_WAY)
    # `1.234.567` is no evidence: a spreadsheet that expects commas makes it out of 1.234567.
    for_comma = (comma & ~point & matches(cells, ",")).sum()
    for_point = (point & ~comma).sum()
    if for_comma > for_point:
        return convert(cells, comma, ",")
    if for_point or not either.any():
        return convert(cells, point, ".")
    if matches(cells, ",")[either].any():
        # Whoever writes 1,200 with a decimal comma does not write a bare 950 beside it.
        mixed = (comma & ~either).any() and matches(cells, "0$")[either].any()
        certain = (style.semicolons or style.decimal_commas) and not mixed
        return convert(cells, comma if certain else comma & ~either, ",")
    bare = (point & ~either).any()
    doubtful = style.decimal_commas or style.semicolons or (style.spreadsheet and bare)
    return convert(cells, point & ~either if doubtful else point, ".")


def convert(cells: pa.Array, valid: NDArray[np.bool_], mark: str) -> NDArray[np.float64]:
    text = pc.replace_substring(cells.filter(valid), "." if mark == "," else ",", "")
    numbers = np.full(len(cells), np.nan)
    numbers[valid] = pc.cast(pc.replace_substring(text, mark, "."), pa.float64()).to_numpy()
    return numbers
