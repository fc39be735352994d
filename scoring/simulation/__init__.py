"""Simulated regression problems, whose truth and noise are known."""

from collections.abc import Mapping
from typing import Any

from scoring.simulation.base import Drawn, Generator
from scoring.simulation.house_prices import HousePrices
from scoring.simulation.three_fits import ThreeFits

__all__ = ["GENERATORS", "Drawn", "Generator", "HousePrices", "ThreeFits", "from_json"]

GENERATORS: dict[str, type[Generator]] = {kind.name: kind for kind in (ThreeFits, HousePrices)}


def from_json(stored: Mapping[str, Any]) -> Generator:
    """The inverse of `Generator.to_json`."""
    fields = dict(stored)
    return GENERATORS[fields.pop("name")](**fields)
