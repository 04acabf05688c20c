"""Rectangles in design pixels, counted from the top left as on a 960x540 slide."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Mask

_PASSES = 4


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Floats) -> "Box":
        """Rows of NaN are passed over."""
        # Along rows is many times quicker than down columns.
        rows = np.array(points.T, float, order="C")
        return cls(*np.fmin.reduce(rows, 1).tolist(), *np.fmax.reduce(rows, 1).tolist())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> Floats:
        left, top, right, bottom = self
        return np.array([left, top, right, top, right, bottom, left, bottom], float).reshape(4, 2)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, points: Floats) -> Mask:
        x, y = points[..., 0], points[..., 1]
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)

    def has(self, point: Floats) -> bool:
        """Like `holds`, for one point, and far quicker."""
        x, y = point.tolist()
        return bool(self.left <= x <= self.right and self.top <= y <= self.bottom)

    def encloses(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def clamp(self, points: Floats) -> Floats:
        return np.minimum(np.maximum(points, self[:2]), self[2:])

    def overlaps(self, other: "Box") -> bool:
        return self.overlaps_any([other])

    def overlaps_any(self, others: Iterable["Box"]) -> bool:
        left, top, right, bottom = self
        return any(
            y0 < bottom and top < y1 and x0 < right and left < x1 for x0, y0, x1, y1 in others
        )

    def grid(self, count: int, columns: int, gap: float) -> list["Box"]:
        """Equal cells in reading order. A short last row shares the whole width."""
        rows = math.ceil(count / columns)
        height = (self.height + gap) / rows
        cells = []
        for number in range(count):
            row, column = divmod(number, columns)
            width = (self.width + gap) / min(columns, count - row * columns)
            left, top = self.left + column * width, self.top + row * height
            cells.append(Box(*map(round, (left, top, left + width - gap, top + height - gap))))
        return cells


def needed_points(points: Floats, may_go: Mask, tolerance: float) -> Mask:
    """Of a line, all but those that lie within `tolerance` of the way between their neighbours.

    Each pass tries every other point that is left, and can add that much to the error. The ends
    stay, as do those beside a NaN.
    """
    kept = np.arange(len(points))
    for number in range(_PASSES):
        first = number % 2
        left = points.take(kept[first:], axis=0).T.copy()
        before, tried, after = left[:, :-2:2], left[:, 1:-1:2], left[:, 2::2]
        way, offset = after - before, tried - before
        along = (offset * way).sum(axis=0) / np.maximum((way * way).sum(axis=0), tolerance**2)
        is_near = ((offset - along.clip(0, 1) * way) ** 2).sum(axis=0) < tolerance**2
        stays = np.ones(len(kept), bool)
        stays[first + 1 : -1 : 2] = ~is_near
        kept = kept[stays | ~may_go[kept]]
    is_needed = np.zeros(len(points), bool)
    is_needed[kept] = True
    return is_needed


def ease(fraction: float) -> float:
    """From 0 to 1, starting and stopping gently."""
    fraction = min(max(fraction, 0.0), 1.0)
    return fraction * fraction * (3 - 2 * fraction)
