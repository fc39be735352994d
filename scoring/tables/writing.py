"""Clean CSV: UTF-8, commas, line feeds, and quotes only where they are needed."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def escaped(values: Sequence[Any] | NDArray[Any] | pa.Array, alone: bool) -> pa.Array:
    array = values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values)
    text = pc.cast(array, pa.string()).fill_null("")
    # Other separators are quoted too, so that no reader takes them for this file's.
    special = pc.match_substring_regex(text, '[",;|\t\r\n]' + ("|^$| " if alone else ""))
    if not pc.any(special).as_py():
        return text
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(special, quoted, text)


def write_csv(columns: Mapping[str, Sequence[Any] | NDArray[Any] | pa.Array]) -> bytes:
    alone = len(columns) == 1
    header = ",".join(escaped(list(columns), alone).to_pylist())
    rows = pc.binary_join_element_wise(*(escaped(cells, alone) for cells in columns.values()), ",")
    return b"\n".join([header.encode(), *pc.cast(rows, pa.binary()).to_pylist(), b""])
