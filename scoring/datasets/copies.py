"""Is a published column the hidden target, as it is or in disguise?"""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa

from scoring.datasets.columns import Column, Floats, Ints, recode
from scoring.lists import item_key

# Millions of column pairs are tried over a site's life, so a match must be rarer than this.
LONG_ODDS = math.log(1e7)
NAMED_ODDS = math.log(200)


class Likeness(IntEnum):
    NONE = 0
    CLOSE = 1  # nearly settles the target, as a very strong feature may
    RESCALED = 2  # the same numbers in other units
    COPY = 3


@dataclass(frozen=True)
class Target:
    """A hidden column: `codes` are equal where its values are; a quantity has `numbers` too."""

    name: str
    codes: Ints
    numbers: Floats | None = None
    text: pa.Array | None = None


def likeness(column: Column, target: Target, key_rows: Ints, same_name: bool) -> Likeness:
    """`column` holds one cell for each of `key_rows`. Its empty cells are passed over."""
    filled = ~column.missing
    if target.numbers is not None:
        filled &= ~column.stray
    codes = recode(target.codes[key_rows[filled]])
    if _log_arrangements(codes) < (NAMED_ODDS if same_name else LONG_ODDS):
        return Likeness.NONE
    if target.numbers is not None:
        return _of_numbers(column.numbers[filled], target.numbers[key_rows[filled]])
    if target.text is not None and codes.max() > len(codes) / 4:
        return _of_texts(column.text.filter(pa.array(filled)), target.text.take(key_rows[filled]))
    return _of_classes(recode(column.codes[filled]), codes)


def _of_texts(cells: pa.Array, truth: pa.Array) -> Likeness:
    """For values that seldom repeat, such as lists of items: the same words, in any order."""
    equal = [
        set(map(item_key, cell.split())) == set(map(item_key, true.split()))
        for cell, true in zip(cells[:200].to_pylist(), truth[:200].to_pylist(), strict=True)
    ]
    return Likeness.COPY if np.mean(equal) >= 0.9 else Likeness.NONE


def _log_arrangements(codes: Ints) -> float:
    """The logarithm of the number of orders that these values can come in."""
    sizes = np.bincount(codes)
    return math.lgamma(len(codes) + 1) - sum(math.lgamma(size + 1) for size in sizes[sizes > 1])


def _of_numbers(values: Floats, truth: Floats) -> Likeness:
    if np.ptp(values) == 0:
        return Likeness.NONE
    # A target that is mostly 0 agrees with any column that is mostly 0.
    usual = truth == np.median(truth)
    equal = np.abs(values - truth) <= 1e-3 * np.abs(truth - np.median(truth)).mean()
    if equal.mean() >= 0.9 and equal[~usual].mean() >= 0.9:
        return Likeness.COPY
    ranks = abs(np.corrcoef(recode(values), recode(truth))[0, 1])
    if len(truth) < 12 or ranks < 0.995 or (~usual).sum() < 12:
        return Likeness.NONE
    if np.abs(values - truth).max() <= 0.5 and (values % 1 == 0).all() and np.ptp(truth) > 20:
        return Likeness.COPY  # rounded
    return Likeness.RESCALED if ranks > 0.99999 else Likeness.CLOSE


def _of_classes(values: Ints, truth: Ints) -> Likeness:
    n_values, n_classes = values.max() + 1, truth.max() + 1
    # Where most values occur once, any column of serial numbers would pass for a renaming.
    if n_values < 2 or n_values > min(2 * n_classes + 2, len(values) / 2):
        return Likeness.NONE
    settled = min(_settles(values, truth), _settles(truth, values))
    if settled >= 0.99:
        return Likeness.COPY
    return Likeness.CLOSE if settled >= 0.95 else Likeness.NONE


def _settles(known: Ints, unknown: Ints) -> float:
    """The share of a constant guess's mistakes that knowing `known` avoids (Goodman's lambda)."""
    size = unknown.max() + 1
    pairs, counts = np.unique(known * size + unknown, return_counts=True)
    best = np.zeros(known.max() + 1, dtype=np.int64)
    np.maximum.at(best, pairs // size, counts)
    constant = np.bincount(unknown).max()
    return float((best.sum() - constant) / (len(known) - constant))
