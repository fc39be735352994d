"""Public and private rows for a solution that does not say which are which."""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.answer_key import AnswerKey
from scoring.datasets.columns import Column, Flags
from scoring.ids import Ids
from scoring.messages import Message, Refused
from scoring.metrics.base import CUSTOM
from scoring.solution.columns import find_roles
from scoring.tables import read_table, write_csv


def add_usage(
    solution: bytes,
    seed: int,
    public_share: float = 0.5,
    id_column: str | None = None,
    earlier: AnswerKey | None = None,
) -> bytes:
    """The solution with a Usage column, drawn from the seed and the ids alone. Groups stay whole.

    The draw is the same in any order of rows. Rows of the `earlier` solution stay where they were,
    however that one was split, and a new row joins its group.
    """
    table = read_table(solution, expected=(id_column or "id", "Usage"))
    roles = find_roles(table, id_column, CUSTOM)
    if roles.usage:
        return solution
    check_share(public_share)
    units = ids = Ids.of(table.text(roles.id)).text
    if roles.group:
        groups = table.text(roles.group)
        units = pc.if_else(pc.equal(groups, ""), pc.binary_join_element_wise("", ids, "\0"), groups)
    columns = {
        written: ids if name == roles.id else Column(table, name).clean()
        for name, written in zip(table.names, table.header, strict=True)
    }
    usage = usage_column(_public(units, seed, public_share))
    if earlier:
        before = pc.if_else(
            earlier.public | earlier.private, usage_column(earlier.public), "Ignored"
        )
        kept = before.take(pc.index_in(ids, earlier.ids))
        known = kept.is_valid()
        of_group = kept.filter(known).take(pc.index_in(units, units.filter(known)))
        usage = pc.coalesce(kept, of_group, usage)
    return write_csv(columns | {"Usage": usage})


def _public(units: pa.Array, seed: int, share: float) -> Flags:
    encoded = pc.dictionary_encode(units)
    if len(encoded.dictionary) < 2:
        raise Refused(
            Message(
                "The solution needs at least two rows, in different groups if it has groups, to "
                "be split into public and private. Add rows, or a Usage column."
            )
        )
    lots = b"".join(
        hashlib.blake2b(f"{seed} {name}".encode(), digest_size=8).digest()
        for name in encoded.dictionary.to_pylist()
    )
    order, codes = np.argsort(np.frombuffer(lots, "<u8")), np.asarray(encoded.indices)
    totals = np.cumsum(np.bincount(codes)[order])[:-1]
    return np.isin(codes, order[: 1 + np.abs(totals - share * len(codes)).argmin()])


def usage_column(public: Flags) -> pa.Array:
    return pc.if_else(pa.array(public), "Public", "Private")


def check_share(share: float) -> None:
    if not 0 < share < 1:
        raise Refused(Message("A share must be more than 0% and less than 100%."))
