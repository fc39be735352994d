"""Cells that hold a list of items, separated by spaces."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.classes import encode, spelling

PUNCTUATION = r"""[\[\](){},;|"]|(^|\s)'"""  # what a printed list or another separator leaves
LONGEST = 1_000


class Lists(NamedTuple):
    items: pa.Array  # of all rows, one after another
    lengths: NDArray[np.int32]


def item_key(item: str) -> str:
    """The same whichever other items exist, since most of those are hidden."""
    return spelling(item).casefold()


def split(text: pa.Array, most: int) -> Lists:
    lists = pc.list_slice(pc.utf8_split_whitespace(text, max_splits=most), 0, most)
    return Lists(lists.flatten(), pc.list_value_length(lists).to_numpy())


def matrix(lists: Lists, codes: Mapping[str, int]) -> NDArray[np.int32]:
    """One row of item codes a list, padded with -1. Unknown items share one further code."""
    width = int(lists.lengths.max(initial=1))
    result = np.full((len(lists.lengths), width), -1, dtype=np.int32)
    result[np.arange(width) < lists.lengths[:, None]] = encode(
        lists.items, lambda item: codes.get(item_key(item), len(codes))
    )
    return result
