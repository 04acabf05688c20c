"""A plotting area with two scales, which maps both ways between data and design pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Floats, read_only
from gdviz.scene.geometry import Box
from gdviz.scene.scales import Scale

_FAR = 1e5
"""Design pixels beyond which a point is merely far away."""


@dataclass(frozen=True)
class Axes:
    box: Box
    x: Scale
    y: Scale

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Data to design pixels, with a last axis of two."""
        left, top, right, bottom = self.box
        across, down = self.x.place(x, left, right), self.y.place(y, bottom, top)
        points = np.empty((*np.broadcast(across, down).shape, 2))
        points[..., 0], points[..., 1] = across, down
        if np.vdot(points, points) <= _FAR**2:
            return points
        # Pulled in towards the plot along a straight line, so that directions stay true.
        reach = np.abs(points).max(axis=-1, keepdims=True) / _FAR
        return np.asarray(points / np.maximum(reach, 1))

    def point(self, x: float, y: float) -> Floats:
        """Like `at`, for one point, and far quicker."""
        left, top, right, bottom = self.box
        across, down = self.x.place(float(x), left, right), self.y.place(float(y), bottom, top)
        return np.array([across, down]) if abs(across) + abs(down) <= _FAR else self.at(x, y)

    @cached_property
    def pixels_per_unit(self) -> Floats:
        """Across and up, on linear scales."""
        return read_only([self.box.width / self.x.span, self.box.height / self.y.span])

    def with_units(self, shape: Floats) -> "Axes":
        """Widened one way, until the pixels for a unit across and up are in this ratio."""
        per_unit = shape * (self.pixels_per_unit / shape).min()
        x = Scale.around([self.x.middle], 0, self.box.width / per_unit[0])
        return Axes(self.box, x, Scale.around([self.y.middle], 0, self.box.height / per_unit[1]))

    def data_at(self, points: Floats) -> Floats:
        """The inverse of `at`."""
        x = self.x.value((points[..., 0] - self.box.left) / self.box.width)
        y = self.y.value((self.box.bottom - points[..., 1]) / self.box.height)
        return np.stack([x, y], axis=-1)
