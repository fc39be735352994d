"""Can this solution rank anyone? Its size, its metric on each board, its ids and its order."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from scoring.answer_key import AnswerKey
from scoring.datasets.columns import Flags, listing, text_column
from scoring.datasets.findings import Finding
from scoring.datasets.identifiers import follows_order, natural_order
from scoring.datasets.leaks import hidden_targets
from scoring.datasets.matching import Inputs
from scoring.messages import Message
from scoring.solution.fitness import lacks_variety

FEW_ROWS = 50


def size_findings(key: AnswerKey) -> Iterator[Finding]:
    sizes = {"public": int(key.public.sum()), "private": int(key.private.sum())}
    if not sizes["private"]:
        message = Message(
            "The solution has no private rows, so teams can tune to the very rows that decide the "
            "result. Mark some rows Private, or leave out the Usage column to have them drawn."
        )
        yield Finding("warn", message)
    if any(0 < size < FEW_ROWS for size in sizes.values()):
        message = Message(
            "The split is small: %(public)s public and %(private)s private rows. Luck will decide "
            "much of the ranking. Hold out more rows if you can.",
            sizes,
        )
        yield Finding("warn", message)
    if _undefined(key, key.public):
        message = Message(
            "The metric is undefined on the public rows, because their target has a single value "
            "or their weights are zero. Split again, or choose another metric."
        )
        yield Finding("block", message)
    if sizes["private"] and _undefined(key, key.private):
        message = Message(
            "The metric is undefined on the private rows, because their target has a single value "
            "or their weights are zero. Split again, or choose another metric."
        )
        yield Finding("block", message)
    yield from _absent_classes(key)


def _undefined(key: AnswerKey, board: Flags) -> bool:
    counted = board if key.weights is None else board & (key.weights > 0)
    if not counted.any():
        return True
    truth = key.truth[counted]
    no_positive = key.metric.needs_positive and not (truth == key.settings.positive).any()
    return no_positive or lacks_variety(key.metric, truth)


def _absent_classes(key: AnswerKey) -> Iterator[Finding]:
    if not key.classes or key.truth.ndim != 1 or not key.private.any():
        return
    lopsided = np.setxor1d(key.truth[key.public], key.truth[key.private])
    if len(lopsided):
        message = Message(
            "These classes are on only one of the two boards, so the boards measure different "
            "things: %(classes)s. A stratified split avoids this.",
            {"classes": listing(key.classes[code] for code in lopsided)},
        )
        yield Finding("warn", message)


def order_findings(key: AnswerKey, inputs: Inputs | None) -> Iterator[Finding]:
    target = hidden_targets(key)[0]
    scored, quantity = key.public | key.private, target.numbers is not None
    by_id = np.argsort(natural_order(text_column(key.id_column, key.ids)))
    in_file = inputs.match.key_rows if inputs else by_id
    if follows_order(target.codes[by_id[scored[by_id]]], quantity):
        message = Message(
            "Test rows with neighbouring ids have like targets, so the ids help to predict. "
            "Unless this is a series in time, shuffle the rows and number them again."
        )
        yield Finding("warn", message)
    elif inputs and follows_order(target.codes[in_file[scored[in_file]]], quantity):
        message = Message(
            "Neighbouring rows of “%(file)s” have like targets, so their order helps to predict. "
            "Unless this is a series in time, shuffle the rows.",
            {"file": inputs.sample.name},
        )
        yield Finding("warn", message, inputs.sample.file)


def unmatched_ids(key: AnswerKey, inputs: Inputs | None) -> Iterator[Finding]:
    if inputs is None or not inputs.sample.whole:
        return
    absent = np.ones(key.n_rows, dtype=bool)
    absent[inputs.match.key_rows] = False
    if absent.any():
        message = Message(
            "%(count)s ids of the solution are not in “%(file)s” (%(ids)s), so students cannot "
            "predict them. Check that the two files belong together.",
            {
                "count": int(absent.sum()),
                "file": inputs.sample.name,
                "ids": listing(key.ids.filter(pa.array(absent))[:6].to_pylist()),
            },
        )
        yield Finding("warn", message, inputs.sample.file)
