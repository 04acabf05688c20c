"""The two directions along which a path through many parameters moves most."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.problems import Directions

_NO_MOVEMENT = 1e-9
"""Of the first direction's. Any less is rounding, which points nowhere in particular."""


class Projection(NamedTuple):
    directions: Directions
    origin: Floats
    """The parameters at (0, 0) of the plane."""
    axes: Floats
    """Two rows of length 1, at right angles."""
    path: Floats
    """Where each row falls on the plane."""

    def lifted(self, point: Floats) -> Floats:
        """The parameters at a point of the plane."""
        return np.asarray(self.origin + point @ self.axes)


def projection_of(path: Floats, shown: Floats, through: int) -> Projection:
    """On the plane that passes through one row, along the principal components of those shown."""
    axes, fractions = principal_axes(shown - path[0])
    places = (path - path[0]) @ axes.T
    directions = Directions(path.shape[1], fractions, is_through_start=through == 0)
    return Projection(directions, path[through] - places[through] @ axes, axes, places)


def principal_axes(moves: Floats) -> tuple[Floats, tuple[float, float]]:
    """The first two, and the fraction of the rows' variance along each."""
    scaled = moves / (np.abs(moves).max() or 1)
    _, lengths, axes = np.linalg.svd(scaled - scaled.mean(axis=0), full_matrices=False)
    lengths = np.append(lengths, 0)
    axes = completed(axes[:2][lengths[: min(2, len(axes))] > _NO_MOVEMENT * lengths[0]])
    # Each points the way that the path goes furthest, so that a sign never depends on LAPACK.
    places = scaled @ axes.T
    axes[places.max(axis=0) < -(1 + _NO_MOVEMENT) * places.min(axis=0)] *= -1
    first, second = (lengths[:2] ** 2 / ((lengths**2).sum() or 1)).tolist()
    return axes, (first, second)


def completed(axes: Floats) -> Floats:
    """Two axes. A path that is straight or still borrows those of the parameters it uses least."""
    while len(axes) < 2:
        spare = np.eye(1, axes.shape[1], int(np.abs(axes).sum(axis=0).argmin()))
        spare -= spare @ axes.T @ axes
        axes = np.vstack([axes, spare / np.linalg.norm(spare)])
    return axes
