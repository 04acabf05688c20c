"""A path through very many weights, kept in memory that does not grow with its length."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.problems import Directions
from gdviz.trace.directions import Projection, completed, principal_axes

_USUAL_AXES, _FEWER_AXES = (32, 20), (16, 10)
"""The most, and how many of those are kept."""
_MOST_SAY = 4
"""Times the mean of the earlier rows'. On a straight path, the latest has 3."""
_LATEST_WEIGHT = 100
"""Times that of the whole path."""
_LARGE = 100_000
"""From so many weights, there are fewer axes, in single precision."""
_ROUNDINGS, _NEARLY_ALL = 100, 0.9999


class Sketch:
    """An incremental singular value decomposition of the moves from the start.

    What is new in a row becomes one more axis. When there are too many, they are rotated to the
    path's principal axes, and the lesser ones are dropped. The whole variance is counted apart.
    """

    def __init__(self, start: Floats) -> None:
        self._start = self._last = start
        is_large = len(start) >= _LARGE
        precision = np.float32 if is_large else np.float64
        self._most, self._kept = _FEWER_AXES if is_large else _USUAL_AXES
        self._axes, self._count = np.zeros((self._most, len(start)), precision), 0
        self._gram = np.zeros((self._most, self._most))
        self._recent = [np.zeros(self._most)]
        self._earlier: list[tuple[Floats, Floats]] = []
        """The coordinates of some rows, and the rotation of the axes that came after them."""
        self._sum, self._sum_of_squares = np.zeros(len(start)), 0.0
        self.norms = [float(np.linalg.norm(start))]
        self._variances = [0.0]
        """Of the path as far as each row."""

    def add(self, row: Floats) -> None:
        if self._count == self._most:
            self._drop_lesser_axes()
        move = row - self._start
        length = float(np.linalg.norm(move))
        self._last = row
        self._sum += move
        self._sum_of_squares += length**2
        self.norms.append(float(np.linalg.norm(row)))
        rows = len(self.norms)
        self._variances.append(self._sum_of_squares / rows - float(self._sum @ self._sum) / rows**2)
        move /= length or 1
        heading = self._place(move)
        self._recent.append(length * heading)
        # Without a limit on a row's say, a blow-up would wipe out all that went before it.
        most = _MOST_SAY * self._gram.trace() / max(rows - 2, 1) or np.inf
        self._gram += min(length**2, most) * np.outer(heading, heading)

    def projection(self, shown: int, *, through_start: bool) -> Projection:
        """Along the principal components of the first rows."""
        places = self._places()
        mixes, _ = principal_axes(places[:shown])
        mixes[:, self._count :] = 0
        is_real = np.linalg.norm(mixes, axis=1) > 0.5
        axes = completed((mixes[is_real].astype(self._axes.dtype) @ self._axes).astype(float))
        path = places @ mixes.T
        whole, kept = self._variances[:shown][-1], places[:shown].var(axis=0).sum()
        first, second = (path[:shown].var(axis=0) / (max(whole, kept) or 1)).tolist()
        is_exact = bool(kept >= _NEARLY_ALL * whole)
        directions = Directions(len(self._start), (first, second), through_start, is_exact)
        origin = self._start if through_start else self._last - path[-1] @ axes
        return Projection(directions, origin, axes, path)

    def _place(self, unit: Floats) -> Floats:
        """The coordinates of a vector of length 1, with a new axis for whatever is left over."""
        axes, rest = self._axes[: self._count], unit.astype(self._axes.dtype)
        place = np.zeros(self._most)
        # Once would leave the rounding of the part that was taken away.
        for _ in range(2):
            along = axes @ rest
            rest -= along @ axes
            place[: self._count] += along
        if (left := np.linalg.norm(rest)) > _ROUNDINGS * np.finfo(rest.dtype).eps:
            self._axes[self._count], place[self._count] = rest / left, left
            self._count += 1
        return place

    def _drop_lesser_axes(self) -> None:
        # Any part of the latest row that was dropped would come back with the next, as a jump.
        latest = self._recent[-1] / (np.linalg.norm(self._recent[-1]) or 1)
        weighted = self._gram + _LATEST_WEIGHT * self._gram.trace() * np.outer(latest, latest)
        rotation = np.linalg.eigh(weighted)[1][:, ::-1].copy()
        rotation[:, self._kept :] = 0
        self._axes[: self._kept] = rotation.T[: self._kept].astype(self._axes.dtype) @ self._axes
        self._gram, self._count = rotation.T @ self._gram @ rotation, self._kept
        self._earlier.append((np.array(self._recent), rotation))
        self._recent = []

    def _places(self) -> Floats:
        """Every row's coordinates on today's axes. Rotating them all at each drop would be slow."""
        blocks, since = [np.array(self._recent)], np.eye(self._most)
        for block, rotation in reversed(self._earlier):
            since = rotation @ since
            blocks.append(block @ since)
        return np.vstack(blocks[::-1])
