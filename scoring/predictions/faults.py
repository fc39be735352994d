"""Say what is wrong with cells that could not be read, and how it usually comes about."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.answer_key import AnswerKey
from scoring.classes import MISSING
from scoring.messages import Message
from scoring.metrics.base import GRADED, LARGEST, Floats
from scoring.tables import Table, listing
from scoring.tables.numbers import matches

Mask = NDArray[np.bool_]

WRAPPED = r"^(\[|\(|\{|[A-Za-z_][\w.]*\(|b?'|<tf\.)"
SEPARATED = r"^[+-]?\d*[.,][\d.,]*\d([eE][+-]?\d+)?$"


def where(table: Table, place: int, marked: Mask) -> dict[str, str | int]:
    return {"name": listing([table.names[place]]), **table.where(place, marked)}


def among(text: pa.Array, words: frozenset[str] | tuple[str, ...]) -> Mask:
    sought = pa.array([word.lower() for word in words], pa.string())
    return np.asarray(pc.is_in(pc.utf8_lower(text), sought).to_numpy(zero_copy_only=False))


def gaps(table: Table, place: int, empty: Mask, key: AnswerKey) -> Iterator[Message]:
    if not empty.any():
        return
    yield Message(
        "Some predictions in “%(name)s” are empty, NA or NaN (%(count)s in all; lines %(lines)s). "
        "A missing feature often gives a missing prediction, so fill the test set's gaps first: "
        "test.fillna(...) in pandas, or test$x[is.na(test$x)] <- ... in R.",
        where(table, place, empty),
    )
    if lookalikes := [name for name in key.labels if name.casefold() in MISSING]:
        yield Message(
            "“%(name)s” is a real class here. Keep it from being read as missing: "
            'keep_default_na=False in pandas, or na.strings = "" in R.',
            {"name": lookalikes[0]},
        )


def wrappers(table: Table, place: int, wrapped: Mask) -> Iterator[Message]:
    if wrapped.any():
        yield Message(
            "Some predictions in “%(name)s” are printed arrays or objects, not plain values: "
            "%(values)s (%(count)s in all; lines %(lines)s). Flatten them first: "
            "predictions.ravel() in NumPy, tensor.flatten().tolist() in PyTorch, or "
            "unlist(predictions) in R.",
            where(table, place, wrapped),
        )


def in_numbers(table: Table, place: int, values: Floats, key: AnswerKey) -> Iterator[Message]:
    text, rest = table.text(place), np.isnan(values)
    yield from gaps(table, place, empty := rest & among(text, MISSING), key)
    yield from wrappers(table, place, wrapped := rest & matches(text, WRAPPED))
    if (huge := np.abs(values) > LARGEST).any():
        yield Message(
            "Some predictions in “%(name)s” are infinite or too large to score: %(values)s "
            "(%(count)s in all; lines %(lines)s). Look for a division by zero, an exp() applied "
            "twice or a model that diverged.",
            where(table, place, huge),
        )
    if (unclear := rest & matches(text, SEPARATED)).any():
        yield Message(
            "In some numbers in “%(name)s” it is not clear whether a point or a comma marks "
            "decimals or thousands: %(values)s (%(count)s in all; lines %(lines)s). A spreadsheet "
            "may have changed them. Send the file just as df.to_csv(path, index=False) in pandas "
            "or write.csv(df, path, row.names = FALSE) in R writes it.",
            where(table, place, unclear),
        )
    if not (rest := rest & ~empty & ~wrapped & ~unclear).any():
        return
    first = text[int(rest.argmax())].as_py()
    if key.metric.takes in GRADED and key.label_codes.code(first) >= 0:
        yield Message(
            "The column “%(name)s” has class labels, but this metric needs probabilities: "
            "%(values)s (%(count)s in all; lines %(lines)s). Use model.predict_proba(X)[:, 1] in "
            'Python, or predict(model, test, type = "response") in R.',
            where(table, place, rest),
        )
    else:
        yield Message(
            "Some predictions in “%(name)s” are not numbers: %(values)s (%(count)s in all; lines "
            "%(lines)s). Write plain numbers such as 1234.5, without units, percent signs or "
            "formulas. pd.to_numeric(column) in pandas and as.numeric(column) in R find the rest.",
            where(table, place, rest),
        )


def in_labels(table: Table, place: int, unknown: Mask, key: AnswerKey) -> Iterator[Message]:
    text = table.text(place)
    yield from gaps(table, place, empty := unknown & among(text, MISSING), key)
    yield from wrappers(table, place, wrapped := unknown & matches(text, WRAPPED))
    if not (rest := unknown & ~empty & ~wrapped).any():
        return
    numbers = table.numbers(place)
    labels = {"labels": listing(key.labels, 12)}
    with np.errstate(invalid="ignore"):
        fractions = rest & (numbers % 1 > 0)
    if fractions.any():
        yield Message(
            "The column “%(name)s” has probabilities or other fractions, but this metric needs "
            "one of the labels %(labels)s. Found: %(values)s (%(count)s in all; lines %(lines)s). "
            "Use a classifier's model.predict(X), not predict_proba, in Python; in R, "
            'predict(model, test, type = "class") or ifelse(p > 0.5, 1, 0).',
            labels | where(table, place, fractions),
        )
    if (rest := rest & ~fractions).any():
        yield Message(
            "Some predictions in “%(name)s” are not among the labels %(labels)s. Found: "
            "%(values)s (%(count)s in all; lines %(lines)s). Write each label as the competition "
            "spells it.",
            labels | where(table, place, rest),
        )
        yield from coding_hint(numbers[~empty], key)


def coding_hint(numbers: Floats, key: AnswerKey) -> Iterator[Message]:
    size = len(key.labels)
    if np.isin(numbers, np.arange(1, size + 1)).all():
        yield Message(
            "These look like the codes 1, 2, … that R gives a factor's levels, as cbind() and "
            "as.numeric() do. Use as.character(predictions), and data.frame() instead of cbind()."
        )
    elif np.isin(numbers, np.arange(size)).all():
        yield Message(
            "These look like class positions counted from 0, not labels. Turn them back: "
            "model.classes_[codes] or encoder.inverse_transform(codes) in Python, or "
            "levels(y)[codes + 1] in R."
        )


def in_clusters(table: Table, place: int, key: AnswerKey) -> Iterator[Message]:
    text = table.text(place)
    yield from gaps(table, place, among(text, ("", "na", "nan", "<na>", "#n/a")), key)
    yield from wrappers(table, place, matches(text, WRAPPED))
    with np.errstate(invalid="ignore"):
        numbers = table.numbers(place)
        fractions = (numbers % 1 > 0) | np.isinf(numbers)
    if fractions.any():
        yield Message(
            "The column “%(name)s” has fractions, but this metric needs each row's cluster: "
            "%(values)s (%(count)s in all; lines %(lines)s). Use model.fit_predict(X) in Python, "
            "or fit$cluster in R.",
            where(table, place, fractions),
        )
