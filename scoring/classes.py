"""Classes, and the spellings of a label that mean one of them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

NUMBER = re.compile(r"[+-]?(\d{1,30}[.,]?\d{0,30}|[.,]\d{1,30})(e[+-]?\d{1,3})?", re.ASCII)
WHOLE = re.compile(r"(0|-?[1-9]\d*)[.,]0{1,2}", re.ASCII)
# A spreadsheet saves truth values in its own language.
TRUTH = {"true": Decimal(1), "false": Decimal(0), "verdadero": Decimal(1), "falso": Decimal(0)}
MISSING = frozenset(
    {"", "na", "nan", "-nan", "n/a", "#n/a", "#n/d", "<na>", "null", "none", "nat", "missing"}
)
MOST_CLASSES = 10_000


def spelling(label: str) -> str:
    """The form in which a class is kept."""
    label = normalize("NFC", " ".join(label.split()))
    return whole[1] if (whole := WHOLE.fullmatch(label)) else label


def meaning(label: str) -> str | Decimal:
    """The same for `1`, `1.0` and `TRUE`, and for `Sí` and `sí`."""
    label = normalize("NFC", " ".join(label.split()).casefold()).replace("−", "-")
    if NUMBER.fullmatch(label):
        return Decimal(label.replace(",", "."))
    return TRUTH.get(label, label)


def are_numbers(labels: Iterable[str]) -> bool:
    return all(isinstance(meaning(label), Decimal) for label in labels)


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by value and words as scikit-learn sorts them."""
    ordered = sorted(set(labels))
    return tuple(sorted(ordered, key=meaning) if are_numbers(ordered) else ordered)


def distinct(cells: pa.ChunkedArray | pa.Array) -> list[str]:
    return [spelling(label) for label in pc.unique(cells).to_pylist()]


def encode(
    cells: pa.ChunkedArray, code: Callable[[str], int], most: int | None = None
) -> NDArray[np.int32]:
    """Apply `code` once to each different cell. Those after the first `most` get -1."""
    encoded = pc.dictionary_encode(cells)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    labels = encoded.dictionary[:most].to_pylist()
    codes = np.array([*map(code, labels), -1], dtype=np.int32)
    return np.asarray(codes.take(encoded.indices.to_numpy(), mode="clip"))


def groups(cells: pa.ChunkedArray) -> NDArray[np.int32]:
    """Codes for labels that are free to choose, as clusters are."""
    codes: dict[str, int] = {}
    return encode(cells, lambda label: codes.setdefault(spelling(label), len(codes)))


class Classes:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self._exact = {name: code for code, name in enumerate(names)}
        meanings = [meaning(name) for name in names]
        counts = Counter(meanings)
        self._loose = {key: code for code, key in enumerate(meanings) if counts[key] == 1}

    def code(self, label: str) -> int:
        """-1 if the label is no class, or could be either of two."""
        if (code := self._exact.get(label, self._exact.get(spelling(label)))) is not None:
            return code
        return self._loose.get(meaning(label), -1)

    def codes(self, cells: pa.ChunkedArray) -> NDArray[np.int32]:
        return encode(cells, self.code)


BINARY = Classes(("0", "1"))
