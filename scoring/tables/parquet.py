"""Parquet files, whose cells become the text that a CSV of them would hold."""

import json
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.messages import Message, Refused
from scoring.tables.limits import MB, Limits
from scoring.tables.packing import DAMAGED
from scoring.tables.table import Table, listing

# A value may be stored as a change to the one before it, so such columns are read in sips.
DELTAS = {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}


def check_metadata(file: "pa.parquet.ParquetFile", limits: Limits) -> set[str]:
    """Apply the limits to what the file declares. Returns the encodings that it uses."""
    metadata = file.metadata
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    if nested := [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]:
        raise Refused(
            Message(
                "These columns hold lists, not single values: %(names)s. Give each value a cell "
                "of its own, for example with predictions.ravel().",
                {"names": listing(nested)},
            )
        )
    widths = [file.schema.column(i).length or 0 for i in range(metadata.num_columns)]
    size = sum(widths) * metadata.num_rows
    encodings: set[str] = set()
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(metadata.num_columns)):
            size += chunk.total_uncompressed_size
            limits.check_unpacked(size)
            limits.check_cell((chunk.total_uncompressed_size - MB) // (4 * chunk.num_values + 1))
            encodings.update(chunk.encodings)
    return encodings


def text_size(cells: pa.Array, limits: Limits) -> int:
    """The bytes that a column takes as text; for numbers, an estimate from the first few."""
    encoded = pa.types.is_dictionary(cells.type)
    values = cells.dictionary if encoded else cells
    if not re.search("string|binary", str(values.type)):
        sample = as_text(cells[:64])
        return len(cells) * (int(sample.nbytes) // max(len(sample), 1) - 3)
    lengths = pc.binary_length(values)
    limits.check_cell((pc.max(lengths).as_py() or 0) // 4)
    return int(pc.sum(lengths.take(cells.indices) if encoded else lengths).as_py() or 0)


def as_text(cells: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(cells.type):
        return as_text(cells.dictionary).take(cells.indices).fill_null("")
    text = pc.cast(cells, pa.string())
    if pa.types.is_timestamp(cells.type):
        text = pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$", "")
    return text.fill_null("")


def named_ranges(schema: pa.Schema, n_rows: int) -> dict[str, pa.Array]:
    """pandas stores an index of evenly spaced ids as three numbers in the metadata."""
    stored = json.loads((schema.metadata or {}).get(b"pandas", b"{}"))
    return {
        str(index["name"]): pa.array(index["start"] + index["step"] * np.arange(n_rows))
        for index in stored.get("index_columns", ())
        if isinstance(index, dict) and index.get("name")
    }


def read_columns(data: bytes, limits: Limits) -> Table:
    from pyarrow.parquet import ParquetFile  # slow to import, and rarely needed

    file = ParquetFile(pa.BufferReader(data), thrift_container_size_limit=200_000)
    names, n_rows = file.schema_arrow.names, file.metadata.num_rows
    if check_metadata(file, limits) & DELTAS:
        batch_size = 64
    else:
        file, batch_size = ParquetFile(pa.BufferReader(data), read_dictionary=names), 65_536
    size = 0
    for batch in file.iter_batches(batch_size):
        size += sum(text_size(cells, limits) for cells in batch.columns)
        limits.check_unpacked(size)
    whole = file.read()
    ranges = named_ranges(whole.schema, n_rows)
    header = [re.sub(r"^__index_level_\d+__$", "", name).strip() for name in [*ranges, *names]]
    chunks = [[cells] for cells in ranges.values()] + [cells.chunks for cells in whole.columns]
    columns = [pa.chunked_array(list(map(as_text, parts)), pa.string()) for parts in chunks]
    return Table(header, columns, range(2, whole.num_rows + 2))


def read_parquet(data: bytes, limits: Limits) -> Table:
    try:
        return read_columns(data, limits)
    except (pa.ArrowException, OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise Refused(DAMAGED) from error
