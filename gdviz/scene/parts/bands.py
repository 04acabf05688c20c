"""The shaded bands between contour lines."""

import numpy as np
from contourpy import contour_generator

from gdviz.arrays import Floats
from gdviz.scene.axes import Axes
from gdviz.scene.marks import Mark, Shape
from gdviz.scene.parts.plane import Plane
from gdviz.scene.theme import Theme, blend

_BANDS = 11
_LEVELS = (np.arange(1, _BANDS) / _BANDS) ** 1.7
"""Closer together near the floor, so the valley shows however narrow it is."""
_UNIT_SQUARE = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 41)] * 2), axis=-1).reshape(-1, 2)
_PAST_CORNERS = 0.75
"""From the middle of that square, in any direction."""
_POINTS_A_SIDE = 70


def bands(plane: Plane, axes: Axes, theme: Theme) -> list[Mark]:
    """From the highest down, each painted over the last."""
    is_bowl = plane.context.trace.problem.hessian is not None
    outlines = _ellipses(plane, axes) if is_bowl else _traced(plane, axes)
    marks: list[Mark] = [Shape(axes.box.corners, theme.contour_fill(1))] if is_bowl else []
    for level, (points, codes) in reversed(list(enumerate(outlines))):
        if points is not None and len(points):
            fill = theme.contour_fill(level / (_BANDS - 1))
            edge = blend(fill, theme.error, 0.17)
            marks.append(Shape(points, fill, edge, codes, role="band", clip=axes.box))
    return marks


def _ellipses(plane: Plane, axes: Axes) -> list[tuple[Floats, None]]:
    """Exact, because a grid would break a narrow valley into beads."""
    problem, pair = plane.context.trace.problem, plane.pair
    assert problem.hessian is not None
    spans, middle = np.array([axes.x.span, axes.y.span]), plane.held.copy()
    middle[pair] = axes.x.middle, axes.y.middle
    # In these units the plot is a unit square, and the loss a sum of eigenvalue × (u - centre)².
    eigenvalues, directions = np.linalg.eigh(
        problem.hessian[np.ix_(pair, pair)] * np.outer(spans, spans)
    )
    if not eigenvalues[1] > 0:
        return []
    # From here on, u runs along the valley and v across it, and a depth is a root of the loss.
    slopes = (problem.gradient(middle)[pair] * spans) @ directions / eigenvalues[1]
    is_a_trough = eigenvalues[0] <= 1e-13 * eigenvalues[1]
    flatness = 0 if is_a_trough else eigenvalues[0] / eigenvalues[1]
    u_centre, v_centre = 0 if is_a_trough else -slopes[0] / flatness, -slopes[1]
    u, v = (_UNIT_SQUARE @ directions).T
    depths = np.sqrt(flatness * (u - u_centre) ** 2 + (v - v_centre) ** 2)
    # A grid never quite hits the centre, so one that comes near is taken to hold it.
    lowest = depths.min() if depths.min() > 0.03 else 0
    outlines = []
    for depth in lowest + (depths.max() - lowest) * _LEVELS:
        ellipse = _ellipse(u_centre, v_centre, depth, flatness)
        outlines.append((axes.at(*(ellipse @ directions.T * spans + middle[pair]).T), None))
    return outlines


def _ellipse(u_centre: float, v_centre: float, depth: float, flatness: float) -> Floats:
    """Only the part near the plot, with its points closer together towards its pointed ends."""
    reach = depth / np.sqrt(flatness) if flatness else np.inf
    first, last = max(-_PAST_CORNERS, u_centre - reach), min(_PAST_CORNERS, u_centre + reach)
    u = first + (last - first) * (1 - np.cos(np.linspace(0, np.pi, _POINTS_A_SIDE))) / 2
    half_width = np.sqrt(np.maximum(depth**2 - flatness * (u - u_centre) ** 2, 0))
    v = np.append(v_centre + half_width, (v_centre - half_width)[::-1])
    return np.column_stack([np.append(u, u[::-1]), v.clip(-_PAST_CORNERS, _PAST_CORNERS)])


def _traced(plane: Plane, axes: Axes) -> list[tuple[Floats | None, np.ndarray | None]]:
    count = plane.resolution(220)
    # A little past the plot, so that no band is outlined along it.
    x, y = (s.middle + s.span * np.linspace(-0.51, 0.51, count) for s in (axes.x, axes.y))
    loss = plane.loss(x, y[:, None])
    if not np.isfinite(loss).any():
        return []
    heights = np.ma.masked_invalid(np.sqrt(loss - loss[np.isfinite(loss)].min()))
    across, down = axes.at(x, y).T
    tracer = contour_generator(across, down, heights, fill_type="ChunkCombinedCode")
    levels = np.quantile(heights.compressed(), _LEVELS**1.25)
    # The top band too, so that where the function is undefined stays blank.
    filled = [tracer.filled(-1, level) for level in (*levels, 2 * heights.max() + 1)]
    return [(points[0], codes[0]) for points, codes, *_ in filled]
