"""What two whole files have in common, in terms that a person can check."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from scoring.metrics.base import Array
from scoring.similarity.values import Kind

Relation = Literal["identical", "rounded", "close"]
# One file may have gone through single precision, or through a program that prints 15 digits.
TOLERANCE = 1e-7


@dataclass(frozen=True)
class Evidence:
    relation: Relation
    rows: int
    equal_rows: int
    decimals: int | None = None  # where one file is the other, rounded


def examine(kind: Kind, a: Array, b: Array) -> Evidence:
    rows = len(a)
    if kind == "labels":
        equal = int((a == b).all(axis=1).sum())
        return Evidence("identical" if equal == rows else "close", rows, equal)
    gaps = np.abs(a - b)
    equal = int((gaps <= TOLERANCE * np.abs(a)).all(axis=1).sum())
    if equal == rows:
        return Evidence("identical", rows, equal)
    # The finest rounding that could leave gaps this large.
    decimals = int(np.floor(-np.log10(2 * gaps.max() / (1 + 1e-4))))
    unit = 10.0 ** -max(min(decimals, 15), -100)
    if unit < a.std() and any(_on_grid(values / unit) for values in (a, b)):
        return Evidence("rounded", rows, equal, decimals)
    return Evidence("close", rows, equal)


def _on_grid(steps: Array) -> bool:
    return bool((np.abs(steps - np.rint(steps)) < 1e-3).all())
