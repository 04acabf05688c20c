"""The loss over two parameters as a surface, in thin level bands.

Seen from above, whatever hides a point is higher than it, so the bands are painted from the lowest.
"""

from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from gdviz.arrays import Floats
from gdviz.scene.geometry import needed_points
from gdviz.scene.marks import Line, Mark, Shape, segments
from gdviz.scene.parts.camera import Camera
from gdviz.scene.parts.plane import Plane
from gdviz.scene.scales import View
from gdviz.scene.theme import blend

_BANDS, _MESH_LINES, _MESH_POINTS = 32, 15, 90
_ABOVE_THE_PATH, _OF_A_LANDSCAPE = 1.3, 0.96
"""Where the walls are cut off: at a multiple of the path's height, but above most of a function."""
_ROUNDING = 1e-9
_UNSEEN = 1e-4
"""As a fraction of the floor's side: about a twentieth of a design pixel."""
_DRAW_TO = 2
"""contourpy's code for a point that neither begins nor closes an outline."""
_TOWERING, _KNEE = 8, 0.3
"""Walls that are so many times the path's height would flatten it, so they are drawn on a scale
that is logarithmic above this fraction of it."""


def band_levels(count: int, *, is_log: bool = False) -> Floats:
    """From 0 to 1, and closer together near the bottom, where the path ends."""
    return np.linspace(0, 1, count) ** (1.2 if is_log else 1.6)


class Band(NamedTuple):
    place: slice
    """That of its outline among all their points."""
    codes: NDArray[np.uint8]
    lines: Floats
    """The parts of the mesh that lie on it."""
    height: float


class Relief:
    def __init__(self, plane: Plane, view: View) -> None:
        self._plane, self._view, context = plane, view, plane.context
        side = np.linspace(-0.5, 0.5, plane.resolution(130))
        loss = self._loss(*np.meshgrid(side, side))
        paths = np.vstack([run.values_in_view[:, plane.pair] for run in context.framed])
        on_path = np.nan_to_num(plane.loss(*paths.T))
        known = np.concatenate([loss[np.isfinite(loss)], on_path, plane.loss(*plane.minima.T)])
        if context.trace.problem.source:
            # Between the points of a grid, the floor of a bowl is cut off.
            known = np.append(known, [r.trace.loss[: r.rows_in_view].min() for r in context.framed])
        self.lowest = float(known.min())
        top, self._range = on_path.max() - self.lowest, float(np.ptp(known)) or 1.0
        top = top if top > _ROUNDING * self._range else self._range  # It starts at the minimum.
        if context.trace.problem.hessian is not None:
            self._range = min(self._range, _ABOVE_THE_PATH * top)
        elif self._range < _TOWERING * top:
            most = np.quantile(known, _OF_A_LANDSCAPE) - self.lowest
            self._range = min(self._range, max(_ABOVE_THE_PATH * top, most))
        self.is_log, self.knee = bool(self._range > _TOWERING * top), _KNEE * top
        self._heights = self.height(loss)
        self._tracer = contour_generator(
            side,
            side,
            np.ma.masked_invalid(self._heights),
            fill_type="ChunkCombinedCode",
            line_type="ChunkCombinedNan",
        )
        self._bands, self._outlines, traced = self._trace_bands()
        self.extent = np.vstack([np.zeros((1, 3)), traced])

    def at(self, values: Floats) -> Floats:
        """Pairs of parameters as points on the surface; NaN beyond the floor's edge."""
        u, v = (scale.fraction(values[..., n]) - 0.5 for n, scale in enumerate(self._view))
        points = self._above(u, v)
        return np.where(np.maximum(abs(u), abs(v))[..., None] <= 0.501, points, np.nan)

    def height_over(self, places: Floats) -> Floats:
        """Roughly, for places on the floor; 0 where there is no surface."""
        cells = np.round((places + 0.5).clip(0, 1) * (len(self._heights) - 1)).astype(int)
        heights = self._heights[cells[..., 1], cells[..., 0]]
        is_drawn = (np.abs(places).max(axis=-1) <= 0.5) & (heights <= 1)
        return np.where(is_drawn, heights, 0)

    @property
    def highest(self) -> float:
        """The loss at which it is cut off."""
        return self.lowest + self._range

    def marks(self, camera: Camera, strength: float = 1, *, with_mesh: bool = True) -> list[Mark]:
        """`strength` is how far it has come out of the background."""
        theme, marks = self._plane.context.cell.theme, list[Mark]()
        outlines = camera.at(self._outlines)
        for place, codes, lines, height in self._bands:
            fill = theme.surface_fill(height)
            faint = theme.faint(fill, strength)
            marks.append(Shape(outlines[place], faint, faint, codes, role="band"))
            if with_mesh:
                colour = theme.faint(blend(fill, theme.error, 0.3), strength)
                marks.append(Line(camera.at(lines), colour, 0.8, role="mesh"))
        return marks

    def ring(self, loss: float) -> Floats:
        """Its line at one loss, as far as it is drawn."""
        height = float(self.height(np.array(loss)))
        points = self._tracer.lines(height)[0][0] if height <= 1 else None
        if points is None:
            return np.empty((0, 3))
        ring = np.insert(points, 2, height, axis=1)
        return ring[needed_points(ring, np.ones(len(ring), bool), _UNSEEN)]

    def _loss(self, u: Floats, v: Floats) -> Floats:
        return self._plane.loss(self._view[0].value(u + 0.5), self._view[1].value(v + 0.5))

    def height(self, loss: Floats) -> Floats:
        """From 0 to 1 where the surface is drawn."""
        above = np.maximum(loss - self.lowest, 0)
        if self.is_log:
            return np.asarray(np.log1p(above / self.knee) / np.log1p(self._range / self.knee))
        return above / self._range

    def _above(self, u: Floats, v: Floats) -> Floats:
        return np.stack([u, v, self.height(self._loss(u, v))], axis=-1)

    def _trace_bands(self) -> tuple[list[Band], Floats, Floats]:
        """With their points, and all that were traced: far more than a smooth outline needs."""
        levels = band_levels(_BANDS + 1, is_log=self.is_log)
        bounds = np.column_stack([[-1, *levels[1:-1]], levels[1:]])
        traced = []
        for n, (low, high) in enumerate(bounds):
            (outline,), (own_codes,), *_ = self._tracer.filled(low, high)
            if outline is not None:
                traced.append((n, outline, own_codes))
        if not traced:
            return [], np.empty((0, 3)), np.empty((0, 3))
        numbers, places, codes = zip(*traced, strict=True)
        # All are raised and simplified in one go.
        owners, every_code = np.repeat(numbers, list(map(len, codes))), np.concatenate(codes)
        points, (lows, highs) = (
            self._above(*np.concatenate(places).T),
            bounds.T.take(owners, axis=1),
        )
        points[:, 2] = np.fmin(points[:, 2], highs).clip(lows)
        kept = np.flatnonzero(needed_points(points, every_code == _DRAW_TO, _UNSEEN))
        starts, ends = self._mesh()
        # A piece of the mesh is painted with the band of its higher end, which would cover it.
        tops, bands = np.maximum(starts[:, 2], ends[:, 2]), []
        owners, every_code = owners[kept], every_code[kept]
        for n in numbers:
            (low, high), own = bounds[n].tolist(), slice(*owners.searchsorted([n, n + 1]))
            pieces = np.flatnonzero((tops > low) & (tops <= high))
            lines = segments(starts[pieces], ends[pieces])
            bands.append(Band(own, every_code[own], lines, high))
        return bands, points[kept], points

    def _mesh(self) -> tuple[Floats, Floats]:
        """Short pieces of the lines along which one parameter stays the same."""
        along, across = np.meshgrid(
            *(np.linspace(-0.5, 0.5, n) for n in (_MESH_POINTS, _MESH_LINES))
        )
        lines = np.vstack([self._above(along, across), self._above(across, along)])
        return lines[:, :-1].reshape(-1, 3), lines[:, 1:].reshape(-1, 3)
