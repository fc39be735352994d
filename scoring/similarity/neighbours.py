"""For each submission, the nearest submission of each of the few nearest other teams."""

import numpy as np

from scoring.metrics.base import Array

BLOCK = 512


def nearest_teams(sketches: Array, teams: Array, count: int) -> tuple[Array, Array]:
    """Positions and mean squared differences, nearest first, each of shape [submissions, count].

    Where there are too few other teams, the difference is infinite.
    """
    size, width = sketches.shape
    positions = np.zeros((size, count), dtype=np.intp)
    squares = np.zeros((size, count))
    norms = np.einsum("ij,ij->i", sketches, sketches)
    for start in range(0, size, BLOCK):
        block = slice(start, start + BLOCK)
        gaps = sketches[block] @ sketches.T
        gaps *= -2
        gaps += norms
        gaps += norms[block, None]
        taken = teams[block]
        for place in range(count):
            gaps[taken[:, None] == teams] = np.inf
            found = positions[block, place] = gaps.argmin(axis=1)
            squares[block, place] = gaps[np.arange(len(gaps)), found] / width
            taken = teams[found]
    return positions, squares
