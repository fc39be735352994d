"""What an example is made of."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.metrics.base import Array
from scoring.simulation import Generator
from scoring.simulation.base import Inputs
from scoring.tables import write_csv

LANGUAGES = sorted(path.stem for path in Path(__file__).parent.glob("*.toml"))


class Rows(NamedTuple):
    inputs: Inputs
    labels: Array


class Baseline(NamedTuple):
    """`predict` learns from the training rows, and answers for the inputs."""

    predict: Callable[[Rows, Inputs], Array]
    complexity: str = ""


@dataclass(frozen=True)
class Problem:
    """A clustering has no training rows."""

    target: str
    train: Rows
    test: Rows
    generator: Generator | None = None

    def _csv(self, rows: Rows, columns: Mapping[str, Array]) -> bytes:
        first = 1 if rows is self.train else 1 + len(self.train.labels)
        return write_csv({"id": first + np.arange(len(rows.labels)), **columns})

    @property
    def tables(self) -> dict[str, bytes]:
        tables = {"test.csv": self._csv(self.test, self.test.inputs)}
        if not len(self.train.labels):
            return tables
        labelled = {**self.train.inputs, self.target: self.train.labels}
        return {"train.csv": self._csv(self.train, labelled), **tables}

    @property
    def solution(self) -> bytes:
        return self._csv(self.test, {self.target: self.test.labels})

    def predictions(self, baseline: Baseline, rows: Rows) -> bytes:
        return self._csv(rows, {self.target: baseline.predict(self.train, rows.inputs)})


@dataclass(frozen=True, kw_only=True)
class Example:
    """`draw(rng, graded)` makes the data. The baselines named weak and strong give the points."""

    name: str
    metric: str
    secondary: tuple[str, ...] = ()
    decimals: int
    draw: Callable[[np.random.Generator, bool], Problem]
    baselines: Mapping[str, Baseline]
    simulated: bool = False

    def words(self, language: str) -> dict[str, Any]:
        """Those of this example, over those that all share."""
        return {**_words(language)["all"], **_words(language)[self.name]}


@cache
def _words(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text("utf-8"))


def matrix(inputs: Inputs) -> Array:
    return np.column_stack(list(inputs.values()))
