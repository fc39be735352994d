"""Splits a rule's squared error into bias², variance and noise, from K fits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Decomposition:
    """Where the true function is unknown, `noise` is None and `bias2` includes it."""

    bias2: float
    variance: float
    noise: float | None
    error: float  # measured, not summed from the terms


def decompose(
    fits: Floats, observed: Floats, truth: Floats | None = None, noise: float | None = None
) -> Decomposition:
    """`fits[k, i]` is fit k's prediction at point i, and `observed` the labels it is scored on.

    `observed` has one row, or one for each fit where the noise is redrawn. `truth` is the true
    function at each point and `noise` the variance around it.
    """
    centre = observed if truth is None else truth
    spread = float(np.mean((fits - centre) ** 2))
    # With K - 1 below the line, neither term leans with K. The mean of K fits is itself noisy,
    # and its plain squared distance from the truth would count a K-th of the variance as bias.
    variance = min(float(np.mean(np.var(fits, axis=0, ddof=1))), spread)
    return Decomposition(spread - variance, variance, noise, float(np.mean((fits - observed) ** 2)))
