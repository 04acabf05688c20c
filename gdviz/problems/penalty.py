"""What large weights add to a loss."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats


@dataclass(frozen=True, eq=False)
class Penalty:
    """l2 Σw² + l1 Σ|w|, before it is divided as the loss is."""

    l2: float
    l1: float
    is_on_raw_weights: bool
    """Whether w is in the data's own units, and not a weight of z-scores."""
    units: Floats
    """For each parameter, the penalised weight w that one unit of it makes; 0 for an intercept."""
    mixing: Floats | None = None
    """In place of `units`, where a weight depends on several parameters. Never so with L1."""

    def __call__(self, points: Floats) -> Floats:
        weights = self.weights(points)
        squares, sizes = (weights**2).sum(axis=-1), np.abs(weights).sum(axis=-1)
        return np.asarray(self.l2 * squares + self.l1 * sizes)

    def weights(self, points: Floats) -> Floats:
        return points * self.units if self.mixing is None else points @ self.mixing.T

    def l2_gradient(self, values: Floats) -> Floats:
        by_weights = 2 * self.l2 * self.weights(values)
        return by_weights * self.units if self.mixing is None else by_weights @ self.mixing

    @cached_property
    def l1_slopes(self) -> Floats:
        """How steeply the L1 term rises on each side of a parameter's zero."""
        return np.asarray(self.l1 * np.abs(self.units))

    @cached_property
    def l2_rows(self) -> Floats:
        """Made-up rows with a y of 0, whose squared residuals add up to the L2 term."""
        return np.asarray(np.sqrt(self.l2) * self.weights(np.eye(len(self.units))).T)

    @cached_property
    def l2_hessian(self) -> Floats:
        return 2 * self.l2_rows.T @ self.l2_rows


def with_corners(gradient: Floats, values: Floats, slopes: Floats) -> Floats:
    """A smooth loss's gradient, plus that of Σ slope × |value|.

    At 0 that term has a corner. The derivative there is the one on the side that leads downhill,
    or 0 if neither does.
    """
    tilted = gradient + slopes * np.sign(values)
    if np.count_nonzero(values) == values.size:
        return tilted
    return np.where(values == 0, shrunk(gradient, slopes), tilted)


def shrunk(values: Floats, by: Floats) -> Floats:
    """Moved towards 0, and no further: the soft threshold."""
    return np.asarray(np.sign(values) * np.maximum(np.abs(values) - by, 0))
