"""What every generator does with its inputs, its mean and its normal noise."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Inputs = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Drawn:
    inputs: Inputs
    labels: Floats


@dataclass(frozen=True, kw_only=True)
class Generator(ABC):
    """The default coefficients are the published ones. `graded` draws secret ones."""

    name: ClassVar[str]
    target: ClassVar[str]
    decimals: ClassVar[int]  # of a label

    n_train: int
    n_test: int
    secret: bool = False

    @classmethod
    @abstractmethod
    def published(cls) -> Self: ...

    @classmethod
    @abstractmethod
    def graded(cls, rng: np.random.Generator) -> Self: ...

    @abstractmethod
    def inputs(self, n: int, rng: np.random.Generator) -> Inputs: ...

    @abstractmethod
    def mean(self, inputs: Inputs) -> Floats:
        """E[y | x]: the noiseless truth."""

    @abstractmethod
    def variance(self, inputs: Inputs) -> Floats:
        """Var[y | x]."""

    def labels(self, inputs: Inputs, rng: np.random.Generator) -> Floats:
        noisy = rng.normal(self.mean(inputs), np.sqrt(self.variance(inputs)))
        return np.round(noisy, self.decimals)

    def draw(self, n: int, rng: np.random.Generator) -> Drawn:
        inputs = self.inputs(n, rng)
        return Drawn(inputs, self.labels(inputs, rng))

    def irreducible_error(self, metric: str) -> float | None:
        """What the truth itself can expect to score, for the metrics where no rule does better."""
        variance = self.variance(self.inputs(100_000, np.random.default_rng(0)))
        floors = {
            "mse": variance.mean(),
            "rmse": np.sqrt(variance.mean()),
            "mae": np.sqrt(2 / np.pi * variance).mean(),
        }
        return float(f"{floors[metric]:.3g}") if metric in floors else None

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, **asdict(self)}
