"""From points on a surface to the page. It lies over a unit square, at heights from 0 to 1."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Floats
from gdviz.scene.geometry import Box

FLOOR = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_MOST_STRETCH = np.array([2.0, 1.3])
"""How far the picture may be stretched across and up to fill its box."""
_LEAST_DROP, _MOST_DROP, _CLEARANCE, _COLUMN = 0.25, 1.2, 0.07, 0.03


@dataclass(frozen=True)
class Camera:
    azimuth: float
    """In degrees. At 0 the first axis runs to the right and the second away, as on a map."""
    elevation: float
    rise: float = 0.85
    """From the surface's lowest point to its highest, as a fraction of the floor's side."""
    drop: float = 0
    """From its lowest point down to the floor."""
    unit: Floats = field(default_factory=lambda: np.ones(2))
    origin: Floats = field(default_factory=lambda: np.zeros(2))

    @property
    def away(self) -> Floats:
        return np.array([np.sin(np.radians(self.azimuth)), np.cos(np.radians(self.azimuth))])

    @property
    def leftmost(self) -> Floats:
        """The corner of the floor on which the upright axis stands."""
        return np.asarray(FLOOR[self.on_floor(FLOOR)[:, 0].argmin()])

    def at(self, points: ArrayLike) -> Floats:
        """The last axis is two places on the floor, and a height."""
        places: Floats = np.asarray(points) @ self._projection
        # A column at a time is several times quicker than both at once.
        places[..., 0] += self.origin[0]
        places[..., 1] += self.origin[1]
        return places

    @cached_property
    def _projection(self) -> Floats:
        (sine, cosine), elevation = self.away, np.radians(self.elevation)
        right = [cosine, -sine, 0]
        down = [
            -sine * np.sin(elevation),
            -cosine * np.sin(elevation),
            -self.rise * np.cos(elevation),
        ]
        return np.asarray(self.unit * np.array([right, down]).T)

    def on_floor(self, points: Floats) -> Floats:
        """Straight below the points."""
        below = self.origin + points[..., :2] @ self._projection[:2]
        below[..., 1] += self.unit[1] * self.drop * np.cos(np.radians(self.elevation))
        return below

    def framing(self, surface: Floats, path: Floats, box: Box) -> "Camera":
        """With the floor low enough to show the path's shadow, and the whole filling the box."""
        outline, shadow = self.at(surface), self.on_floor(path[:: len(path) // 40 + 1])
        across, down = outline.compress(outline[:, 1] > shadow[:, 1].min(), axis=0).T.copy()
        hidden = max(down[np.abs(across - x) < _COLUMN].max(initial=y) - y for x, y in shadow)
        drop = (hidden + _CLEARANCE) / np.cos(np.radians(self.elevation))
        lowered = replace(self, drop=float(np.clip(drop, _LEAST_DROP, _MOST_DROP)))
        extent = Box.around(
            np.vstack([outline, lowered.on_floor(FLOOR), self.at([*self.leftmost, 1])])
        )
        unit = np.maximum([box.width, box.height], 10) / [extent.width, extent.height]
        unit = np.minimum(unit, unit[::-1] * _MOST_STRETCH)
        return replace(lowered, unit=unit, origin=box.centre - unit * extent.centre)
