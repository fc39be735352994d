"""House prices that a rule of thumb gets roughly right, and a learned rule gets closer to."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.simulation.base import Floats, Generator, Inputs

TYPICAL_AREA = 100.0


def hand_rule(inputs: Inputs) -> Floats:
    return np.asarray((10_000 + 500 * inputs["quality"]) * inputs["area"], np.float64)


@dataclass(frozen=True, kw_only=True)
class HousePrices(Generator):
    """By default, the hand rule times a factor for age and one for distance from the centre."""

    name = "house_prices"
    target = "price"
    decimals = 0

    n_train: int = 1000
    n_test: int = 2000
    noise: float = 0.08  # as a share of the price
    base: float = 10_000.0
    per_quality: float = 500.0
    quality_power: float = 1.0
    area_power: float = 1.0
    new: float = 1.15
    wear: float = 0.005  # a year
    vintage: float = 0.0  # the premium on old houses
    vintage_age: float = 50.0
    outskirts: float = 0.8
    centre: float = 0.6
    reach: float = 8.0  # in km
    suburb: float = 0.0  # the premium on one ring around the centre
    suburb_distance: float = 15.0

    @classmethod
    def published(cls) -> Self:
        return cls()

    @classmethod
    def graded(cls, rng: np.random.Generator) -> Self:
        return cls(
            secret=True,
            base=rng.uniform(8500, 11_000),
            per_quality=rng.uniform(400, 800),
            quality_power=rng.uniform(0.7, 2),
            area_power=rng.uniform(0.8, 1.1),
            new=rng.uniform(1.05, 1.2),
            wear=rng.uniform(0.003, 0.008),
            vintage=rng.uniform(0.05, 0.25),
            vintage_age=rng.uniform(35, 55),
            outskirts=rng.uniform(0.7, 0.85),
            centre=rng.uniform(0.4, 0.8),
            reach=rng.uniform(4, 10),
            suburb=rng.uniform(-0.15, 0.25),
            suburb_distance=rng.uniform(8, 20),
        )

    def inputs(self, n: int, rng: np.random.Generator) -> Inputs:
        return {
            "area": np.clip(rng.lognormal(np.log(TYPICAL_AREA), 0.4, n), 25, 400).round(1),
            "quality": 1 + rng.binomial(9, 0.5, n),
            "age": rng.integers(0, 61, n),
            "distance": np.clip(rng.gamma(2.5, 4, n), 0.1, 40).round(1),
        }

    def mean(self, inputs: Inputs) -> Floats:
        age, distance = inputs["age"], inputs["distance"]
        quality = 10 * (inputs["quality"] / 10) ** self.quality_power
        area = TYPICAL_AREA * (inputs["area"] / TYPICAL_AREA) ** self.area_power
        condition = self.new * np.exp(-self.wear * age)
        condition += self.vintage / (1 + np.exp((self.vintage_age - age) / 3))
        place = self.outskirts + self.centre * np.exp(-distance / self.reach)
        place += self.suburb * np.exp(-(((distance - self.suburb_distance) / 3) ** 2))
        price = (self.base + self.per_quality * quality) * area * condition * place
        return np.asarray(price, np.float64)

    def variance(self, inputs: Inputs) -> Floats:
        return (self.noise * self.mean(inputs)) ** 2
