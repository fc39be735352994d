"""How far apart two submissions are: for labels the share that differ, for numbers an RMS gap.

A space turns a submission into a point, measures between points exactly, and makes sketches whose
squared distances put all pairs in roughly the right order in one matrix product.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Protocol

import numpy as np

from scoring.metrics.base import Array
from scoring.similarity.values import Kind

SKETCH = 2048
# Differences under this share of the usual one between teams are too small to tell apart: honest
# variants of one linear model are that close.
RESOLUTION = 0.03
# The share of cells, those furthest apart, that is left out: editing a few does not hide a copy.
TRIMMED = 0.005


class Space(Protocol):
    floor: float  # added to both sides of a ratio of distances

    def point(self, cells: Array) -> Array: ...

    def flat(self, cells: Array) -> Array:
        """The point of the constant prediction that is nearest to these cells."""

    def distances(self, point: Array, others: Array) -> Array: ...

    def sketch(self, points: Array) -> Array: ...

    def from_squares(self, squares: Array) -> Array:
        """Distances, from the mean squared differences of sketches."""


def _usual(distances: Sequence[float]) -> float:
    return float(np.median([one for one in distances if one > 0] or [1.0]))


class Numbers:
    """Points are departures from the class's median, in units of the usual gap between teams."""

    floor = RESOLUTION

    def __init__(self, sample: Sequence[Array], free_scale: bool) -> None:
        self.free_scale = free_scale
        plain = [self._plain(cells) for cells in sample]
        self.centre = np.median(plain, axis=0)
        gaps = [float(np.sqrt(np.mean((a - b) ** 2))) for a, b in combinations(plain, 2)]
        # In a class of two, the gap between them cannot be its own yardstick.
        self.unit = _usual([*gaps, *(float(cells.std()) for cells in plain[:3])])

    def _plain(self, cells: Array) -> Array:
        return (cells - cells.mean()) / (cells.std() or 1) if self.free_scale else cells

    def _placed(self, plain: Array) -> Array:
        # Compressed far out, so that a few wild rows can neither hide a copy nor make one.
        departure = np.clip((plain - self.centre) / (3 * self.unit), -1e30, 1e30)
        return np.asarray(3 * np.arcsinh(departure.astype(np.float32)))

    def point(self, cells: Array) -> Array:
        return self._placed(self._plain(cells))

    def flat(self, cells: Array) -> Array:
        return self._placed(np.median(self._plain(cells)[:: len(cells) // 500 + 1], axis=0))

    def distances(self, point: Array, others: Array) -> Array:
        squares = np.square(others - point).reshape(len(others), -1)
        kept = squares.shape[1] - int(squares.shape[1] * TRIMMED)
        squares.partition(kept - 1, axis=1)
        return self.from_squares(squares[:, :kept].mean(axis=1))

    def sketch(self, points: Array) -> Array:
        return np.ascontiguousarray(points[:, :SKETCH])

    def from_squares(self, squares: Array) -> Array:
        return np.asarray(np.sqrt(np.maximum(squares, 0)))


class Labels:
    def __init__(self, sample: Sequence[Array]) -> None:
        gaps = [float(np.mean(a != b)) for a, b in combinations(sample, 2)]
        # Agreeing on one or two more rows than the others do is luck.
        self.floor = RESOLUTION * min(_usual(gaps), 0.5) + 1.5 / len(sample[0])

    def point(self, cells: Array) -> Array:
        return cells.astype(np.float32)

    def flat(self, cells: Array) -> Array:
        middle = [np.unique(column[:500], return_counts=True) for column in cells.T]
        return np.broadcast_to([labels[counts.argmax()] for labels, counts in middle], cells.shape)

    def distances(self, point: Array, others: Array) -> Array:
        return np.asarray((others != point).reshape(len(others), -1).mean(axis=1))

    def sketch(self, points: Array) -> Array:
        """Each label of each cell gets a random bit, so unequal labels differ half of the time."""
        cells = np.arange(2 * SKETCH) % points.shape[1]
        salts = np.random.default_rng(0).integers(2**32, size=len(cells), dtype=np.uint32) | 1
        bits = points.take(cells, axis=1).astype(np.int32).view(np.uint32)
        bits += np.uint32(12345)
        for _ in range(2):
            bits *= salts
            bits ^= bits >> 15
        return np.asarray(bits >> 31, dtype=np.float32)

    def from_squares(self, squares: Array) -> Array:
        return 2 * squares


def space_for(kind: Kind, sample: Sequence[Array]) -> Space:
    return Labels(sample) if kind == "labels" else Numbers(sample, kind == "scores")
