"""The check before publishing: sizes, balance, and anything that gives the hidden labels away."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.datasets.files import Sample, samples
from scoring.datasets.findings import Finding
from scoring.datasets.labels import class_counts, label_columns
from scoring.datasets.leaks import Search
from scoring.datasets.matching import Inputs, Match, id_matches
from scoring.datasets.soundness import order_findings, size_findings, unmatched_ids
from scoring.messages import Message
from scoring.statistics.resolution import resolution

TRAIN_WORDS = ("train", "entren")
TEST_WORDS = ("test", "prueba", "evalua")
MOST_CLASSES = 100


@dataclass(frozen=True)
class BalanceRow:
    """Counts of rows. `train` is None without a training table."""

    label: str
    train: int | None
    public: int
    private: int


@dataclass(frozen=True)
class Report:
    """`n_train` is None without a training table, and an estimate for a very large one."""

    n_train: int | None
    n_public: int
    n_private: int
    n_ignored: int
    balance: list[BalanceRow] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    resolution: Message | None = None

    @property
    def blocked(self) -> bool:
        return any(finding.level == "block" for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "balance": [asdict(row) for row in self.balance],
            "findings": [vars(f) | {"message": f.message.to_json()} for f in self.findings],
            "resolution": self.resolution and self.resolution.to_json(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        restored = {
            "balance": [BalanceRow(**row) for row in stored["balance"]],
            "findings": [
                Finding(f["level"], Message.from_json(f["message"]), f["file"])
                for f in stored["findings"]
            ],
            "resolution": stored["resolution"] and Message.from_json(stored["resolution"]),
        }
        return cls(**{**stored, **restored})


@dataclass(frozen=True)
class _Training:
    rank: tuple[bool, int]
    n_rows: int
    counts: list[int] | None


def check_competition(key: AnswerKey, files: Mapping[str, Path]) -> Report:
    """`files` is everything that students will get, by the name they will see."""
    inputs = _find_inputs(key, files)
    search = Search(key, inputs)
    findings = [*size_findings(key), *order_findings(key, inputs), *unmatched_ids(key, inputs)]
    trainings, partial = [], {}
    for sample in _tables(files):
        findings += search.findings(sample)
        if training := _as_training(key, sample, inputs):
            trainings.append(training)
        if not sample.whole:
            partial[sample.file] = Finding("warn", _partly_read(sample), sample.file)
    training = max(trainings, key=lambda found: found.rank, default=None)
    resolved = resolution(key)
    return Report(
        training.n_rows if training else None,
        int(key.public.sum()),
        int(key.private.sum()),
        int((~key.public & ~key.private).sum()),
        _balance(key, training.counts if training else None),
        sorted([*findings, *partial.values()], key=lambda finding: finding.level != "block"),
        resolved.message if resolved else None,
    )


def _partly_read(sample: Sample) -> Message:
    return Message(
        "“%(file)s” is large, so only about %(percent)s%% of it was checked, and its rows were "
        "counted by estimate.",
        {"file": sample.name, "percent": max(1, round(100 * sample.fraction))},
    )


def _tables(files: Mapping[str, Path]) -> Iterator[Sample]:
    for name in sorted(files, key=lambda name: not _called(name, TEST_WORDS)):
        yield from (sample for sample in samples(name, files[name]) if sample.table.n_rows)


def _called(name: str, words: tuple[str, ...]) -> bool:
    return any(word in PurePosixPath(name).name.casefold() for word in words)


def _find_inputs(key: AnswerKey, files: Mapping[str, Path]) -> Inputs | None:
    """The table with the test rows' features. Its name may be any, and it may have no ids."""
    best: tuple[tuple[bool, bool, bool], Inputs] | None = None
    for sample in _tables(files):
        named, table = _called(sample.name, TEST_WORDS), sample.table
        labelled = any(column.n_distinct > 1 for column in label_columns(key, table))
        if sample.is_listing or (not named and (labelled or _called(sample.name, TRAIN_WORDS))):
            continue
        least = 0.5 * min(key.n_rows, table.n_rows)
        match = next((match for match in id_matches(key, table) if len(match.rows) >= least), None)
        if match is None and named and sample.whole and table.n_rows == key.n_rows:
            match = Match(np.arange(key.n_rows), np.arange(key.n_rows))
        if match is None or not (inputs := Inputs(sample, match, key)).features:
            continue
        rank = (named and len(inputs.features) > 1, named, not labelled)
        if best is None or rank > best[0]:
            best = rank, inputs
        if all(rank):
            break
    return best[1] if best else None


def _as_training(key: AnswerKey, sample: Sample, inputs: Inputs | None) -> _Training | None:
    if sample.is_listing or (inputs and inputs.sample.name == sample.name):
        return None
    named, labels = _called(sample.name, TRAIN_WORDS), label_columns(key, sample.table)
    features = len(sample.table.names) - len(labels) - 1
    if not named and (not labels or features < 1):
        return None
    n_rows = round(sample.table.n_rows / sample.fraction)
    counts = None
    if labels and key.classes and key.truth.ndim == 1:
        counts = [round(count / sample.fraction) for count in class_counts(key, labels[0])]
    return _Training((named and bool(labels), n_rows), n_rows, counts)


def _balance(key: AnswerKey, trained: list[int] | None) -> list[BalanceRow]:
    """The classes in their order, or the largest ones if there are very many."""
    if not key.classes or key.truth.ndim != 1:
        return []
    public, private = (
        np.bincount(key.truth[board], minlength=len(key.classes))
        for board in (key.public, key.private)
    )
    shown = np.sort(np.argsort(-(public + private), kind="stable")[:MOST_CLASSES])
    return [
        BalanceRow(key.classes[c], trained[c] if trained else None, int(public[c]), int(private[c]))
        for c in shown
    ]
