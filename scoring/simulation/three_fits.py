"""One input and few training rows: a line underfits, and a flexible curve overfits."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.simulation.base import Floats, Generator, Inputs

WIDTH = 25.0


@dataclass(frozen=True, kw_only=True)
class ThreeFits(Generator):
    """By default, y = 1000·sqrt(min(x, 10)) plus noise of standard deviation 500."""

    name = "three_fits"
    target = "y"
    decimals = 2

    n_train: int = 30
    n_test: int = 1000
    noise: float = 500.0
    offset: float = 0.0
    scale: float = 1000.0
    power: float = 0.5
    knee: float = 10.0
    drift: float = 0.0  # the slope past the knee
    mirrored: bool = False
    wave: float = 0.0
    period: float = WIDTH
    phase: float = 0.0

    @classmethod
    def published(cls) -> Self:
        return cls()

    @classmethod
    def graded(cls, rng: np.random.Generator) -> Self:
        knee, power = rng.uniform(7, 15), rng.uniform(0.4, 1.5)
        sign = float(rng.choice([-1, 1]))
        rise = sign * rng.uniform(2500, 4000)
        return cls(
            secret=True,
            offset=rng.uniform(1000, 4000) - min(rise, 0),
            scale=rise / knee**power,
            power=power,
            knee=knee,
            # It turns back, so that no line fits it.
            drift=-sign * rng.uniform(40, 160),
            mirrored=bool(rng.integers(2)),
            wave=rng.uniform(150, 400),
            period=rng.uniform(11, 20),
            phase=rng.uniform(0, 2 * np.pi),
        )

    def inputs(self, n: int, rng: np.random.Generator) -> Inputs:
        return {"x": rng.uniform(0, WIDTH, n).round(4)}

    def mean(self, inputs: Inputs) -> Floats:
        x = WIDTH - inputs["x"] if self.mirrored else inputs["x"]
        curve = self.scale * np.minimum(x, self.knee) ** self.power
        tail = self.drift * np.maximum(x - self.knee, 0)
        ripple = self.wave * np.sin(2 * np.pi * x / self.period + self.phase)
        return np.asarray(self.offset + curve + tail + ripple, np.float64)

    def variance(self, inputs: Inputs) -> Floats:
        return np.full(len(inputs["x"]), self.noise**2)
