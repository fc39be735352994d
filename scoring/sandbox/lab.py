"""The training sets that the bias-variance lab refits a rule on, and the points it predicts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scoring.messages import Message, Refused
from scoring.sandbox.cases import Case, Columns, Layout, Rows, as_text, count, find, take
from scoring.sandbox.decomposition import Decomposition, Floats, decompose
from scoring.simulation import Generator
from scoring.tables import numbers

POINTS = 1000  # at which each fit is scored, at most
DRAWN = 100  # at which each fit is drawn
# Every team gets the same sets, so that their terms can be compared. No competition's own data
# comes from this seed.
SEED = (0x1AB, 0xB1A5)
Inputs = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Curves:
    """The fits, where there is one input."""

    input: str
    x: list[float]
    fits: list[list[float]]
    truth: list[float] | None


@dataclass(frozen=True)
class Design:
    case: Callable[[int], Case]  # for fit k
    observed: Callable[[int], Floats]  # the labels of the first rows of its test.csv
    truth: Floats | None
    noise: float | None
    axis: tuple[str, Floats, Rows] | None  # the one input, its values, and the rows to draw

    def terms(self, fits: Floats) -> Decomposition:
        observed = np.array([self.observed(k) for k in range(len(fits))])
        return decompose(fits[:, : observed.shape[1]], observed, self.truth, self.noise)

    def curves(self, fits: Floats) -> Curves | None:
        if self.axis is None:
            return None
        name, x, rows = self.axis
        truth = None if self.truth is None else self.truth[rows].tolist()
        return Curves(name, x[rows].tolist(), fits[:, rows].tolist(), truth)


def _random(*stream: int) -> np.random.Generator:
    return np.random.default_rng([*SEED, *stream])


def _numbered(layout: Layout, values: Inputs, start: int) -> Columns:
    columns = {name: as_text(column) for name, column in values.items()}
    return {layout.id_column: as_text(start + np.arange(count(columns)))} | columns


def fresh_draws(layout: Layout, generator: Generator) -> Design:
    """New training sets from the generator, and new noise on the test points for each fit."""
    points = generator.inputs(POINTS, _random(0))
    asked = _numbered(layout, points, generator.n_train + 1)

    def case(k: int) -> Case:
        random = _random(1, k)
        inputs = generator.inputs(generator.n_train, random)
        labelled = {**inputs, layout.targets[0]: generator.labels(inputs, random)}
        return layout.case(_numbered(layout, labelled, 1), asked)

    axis = None
    if len(points) == 1:
        [(name, x)] = points.items()
        axis = name, x, np.argsort(x)[:: POINTS // DRAWN]
    noise = float(np.mean(generator.variance(points)))
    return Design(
        case, lambda k: generator.labels(points, _random(2, k)), generator.mean(points), noise, axis
    )


def bootstrap(layout: Layout, train: Columns) -> Design:
    """Resamples of the training data, scored on training rows that none of them holds."""
    kept, held = layout.hold_out(train, POINTS)
    target = find(train, layout.targets[0])
    observed = _numbers(train[target].take(held)) if target else np.array([np.nan])
    if not len(kept) or not np.isfinite(observed).all():
        raise Refused(Message("The lab needs training data with a number as each row's label."))
    asked, axis = take(train, held), None
    inputs = [
        name for name in layout.test_names if not find([layout.id_column, target or ""], name)
    ]
    only = find(train, inputs[0]) if len(inputs) == 1 else None
    if only and np.isfinite(x := _numbers(train[only])).all():
        grid = np.linspace(x.min(), x.max(), DRAWN)
        grid = grid.round() if (x == x.round()).all() else grid
        asked = take(train, np.concatenate([held, np.full(DRAWN, held[0])]))
        x = np.concatenate([x[held], grid])
        asked[only] = as_text(x)
        axis = only, x, np.arange(len(held), len(x))
    asked = _renumbered(layout, asked, len(kept) + 1)

    def case(k: int) -> Case:
        resample = take(train, np.sort(_random(1, k).choice(kept, len(kept))))
        return layout.case(_renumbered(layout, resample, 1), asked)

    return Design(case, lambda k: observed, None, None, axis)


def _renumbered(layout: Layout, columns: Columns, start: int) -> Columns:
    """A row that is drawn twice must not repeat its id, which programs join on."""
    name = find(columns, layout.id_column)
    return columns | {name: as_text(start + np.arange(count(columns)))} if name else columns


def _numbers(cells: pa.Array) -> Floats:
    return numbers.parse(cells, numbers.Style())
