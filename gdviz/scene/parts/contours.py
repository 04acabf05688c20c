"""The lines of equal loss at a few round levels, the shaded bands between, and their numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, Label, Mark, Shape
from gdviz.scene.parts.plane import Plane
from gdviz.scene.placement import clearest, ink_of
from gdviz.scene.theme import blend

_BANDS = 8
_DEPTHS = (np.arange(1, _BANDS) / _BANDS) ** 1.55
"""Closer together near the floor, so the valley shows however narrow it is."""
_ROUNDING = 0.25
"""How far a level may move to be a round number, as a fraction of the way to the next."""
_UNIT_SQUARE = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 41)] * 2), axis=-1).reshape(-1, 2)
_PAST_CORNERS = 0.75
"""From the middle of that square, in any direction."""
_ALONG_A_SIDE = (1 - np.cos(np.linspace(0, np.pi, 70))) / 2
_LINE_STRENGTH, _MOST_NUMBERS, _PLACES_TRIED, _AROUND_A_NUMBER = 0.33, 4, 16, 10


class Level(NamedTuple):
    loss: float
    points: Floats
    """The outline of all that is lower."""
    codes: NDArray[np.uint8] | None = None


class Contours:
    def __init__(self, plane: Plane, axes: Axes) -> None:
        self._cell, self._box = plane.context.cell, axes.box
        is_bowl = plane.context.trace.problem.hessian is not None
        self._levels = _ellipses(plane, axes) if is_bowl else _traced(plane, axes)

    @property
    def losses(self) -> list[float]:
        return [level.loss for level in self._levels[:-1]]

    @property
    def bands(self) -> list[Mark]:
        """From the highest down, each painted over the last."""
        theme, marks = self._cell.theme, list[Mark]()
        for n, (loss, points, codes) in reversed(list(enumerate(self._levels))):
            fill = self._fill(n)
            edge = blend(fill, theme.error, _LINE_STRENGTH) if np.isfinite(loss) else None
            if len(points):
                marks.append(Shape(points, fill, edge, codes, role="band", clip=self._box))
        return marks

    def numbers(self, ink: Floats, taken: Sequence[Box]) -> list[Label]:
        """On some of the lines, clear of the ink and of each other."""
        theme, room, labels = self._cell.theme, self._box.grown(-4), list[Label]()
        colour, levels = blend(theme.muted, theme.error, 0.6), list(enumerate(self._levels[:-1]))
        for n, (loss, points, codes) in levels[::2] + levels[1::2]:
            text, halo = self._cell.words.amount(loss, 15), self._fill(n + 0.5)
            label = self._cell.typesetter.label(
                text, 0, 0, sizes.TICK, colour, CENTRE, halo=halo, role="level"
            )
            places = _along(points, codes, room)
            is_whole = room.holds(places[:, None] + label.box.corners).all(axis=1)
            whole = (label.at(x, y) for x, y in places[is_whole].tolist())
            boxes = [*taken, *(each.box.grown(_AROUND_A_NUMBER) for each in labels)]
            found = clearest(whole, room, ink, boxes)
            labels += [each for each in found if not each.box.holds(ink).any()]
            if len(labels) == _MOST_NUMBERS:
                break
        return labels

    def _fill(self, band: float) -> str:
        return self._cell.theme.contour_fill(band / max(1, len(self._levels) - 1))


def _along(points: Floats, codes: NDArray[np.uint8] | None, room: Box) -> Floats:
    """A few places on an outline, those nearest the middle of the plot first."""
    if len(points) < 2:
        return points
    parts = [points] if codes is None else np.split(points, np.flatnonzero(codes == 1)[1:])
    places = ink_of(*parts, within=room)
    places = places[:: len(places) // _PLACES_TRIED + 1]
    return np.asarray(places[np.argsort(np.hypot(*(places - room.centre).T), kind="stable")])


def _rounded(wanted: Floats, floor: float) -> list[float]:
    """Each with as few digits as keeps it near its place among the others."""
    levels = []
    for level, gap in zip(wanted, np.diff(wanted, prepend=floor), strict=True):
        tries = (float(f"{level:.{digits}g}") for digits in range(1, 16))
        if near := [each for each in tries if abs(each - level) < _ROUNDING * gap][:1]:
            levels += near
    return levels


def _ellipses(plane: Plane, axes: Axes) -> list[Level]:
    """Exact, because a grid would break a narrow valley into beads."""
    problem, pair = plane.context.trace.problem, plane.pair
    assert problem.hessian is not None
    everywhere = Level(np.inf, axes.box.corners)
    spans, middle = np.array([axes.x.span, axes.y.span]), plane.held.copy()
    middle[pair] = axes.x.middle, axes.y.middle
    # In these units the plot is a unit square, and the loss a sum of eigenvalue × (u - centre)².
    eigenvalues, directions = np.linalg.eigh(
        problem.hessian[np.ix_(pair, pair)] * np.outer(spans, spans)
    )
    if not eigenvalues[1] > 0:
        return [everywhere]
    # From here on, u runs along the valley and v across it, and a depth is a root of the loss.
    slopes = (problem.gradient(middle)[pair] * spans) @ directions / eigenvalues[1]
    is_a_trough = eigenvalues[0] <= 1e-13 * eigenvalues[1]
    flatness = 0 if is_a_trough else eigenvalues[0] / eigenvalues[1]
    centre = np.array([0 if is_a_trough else -slopes[0] / flatness, -slopes[1]])
    u, v = (_UNIT_SQUARE @ directions - centre).T
    depths = np.sqrt(flatness * u**2 + v**2)
    # A grid never quite hits the centre, so one that comes near is taken to hold it.
    lowest = depths.min() if depths.min() > 0.03 else 0
    floor, rise = (
        float(plane.loss(*centre @ directions.T * spans + middle[pair])),
        eigenvalues[1] / 2,
    )
    wanted = floor + rise * (lowest + (depths.max() - lowest) * _DEPTHS) ** 2
    levels = []
    for loss in _rounded(wanted, floor + rise * lowest**2):
        ellipse = _ellipse(centre, np.sqrt((loss - floor) / rise), flatness)
        levels.append(Level(loss, axes.at(*(ellipse @ directions.T * spans + middle[pair]).T)))
    return [*levels, everywhere]


def _ellipse(centre: Floats, depth: float, flatness: float) -> Floats:
    """Only the part near the plot, with its points closer together towards its pointed ends."""
    (u_centre, v_centre), reach = centre, depth / np.sqrt(flatness) if flatness else np.inf
    first, last = max(-_PAST_CORNERS, u_centre - reach), min(_PAST_CORNERS, u_centre + reach)
    u = first + (last - first) * _ALONG_A_SIDE
    half_width = np.sqrt(np.maximum(depth**2 - flatness * (u - u_centre) ** 2, 0))
    v = np.concatenate([v_centre + half_width, (v_centre - half_width)[::-1]])
    return np.column_stack([np.concatenate([u, u[::-1]]), v.clip(-_PAST_CORNERS, _PAST_CORNERS)])


def _traced(plane: Plane, axes: Axes) -> list[Level]:
    from contourpy import contour_generator

    count = plane.resolution(220)
    # A little past the plot, so that no band is outlined along it.
    x, y = (s.middle + s.span * np.linspace(-0.51, 0.51, count) for s in (axes.x, axes.y))
    loss = np.ma.masked_invalid(plane.loss(x, y[:, None]))
    if not loss.count():
        return []
    floor = float(loss.min())
    heights = np.ma.sqrt(loss - floor)
    across, down = axes.at(x, y).T
    tracer = contour_generator(across, down, heights, fill_type="ChunkCombinedCode")
    levels = []
    # The top band too, so that where the function is undefined stays blank.
    for level in (*_rounded(np.quantile(loss.compressed(), _DEPTHS**1.3), floor), np.inf):
        height = min(np.sqrt(level - floor), 2 * heights.max() + 1)
        (points,), (codes,), *_ = tracer.filled(-1, height)
        if points is not None:
            levels.append(Level(level, points, np.asarray(codes, np.uint8)))
    return levels
