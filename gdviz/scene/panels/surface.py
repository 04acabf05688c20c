"""The loss as a landscape, seen by a fixed camera, with the path on it."""

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import CENTRE, Label, Line, Mark, Shape, segments
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.plane import Plane
from gdviz.scene.parts.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.theme import blend
from gdviz.scene.ticks import ticks_for
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_TILES, _RELIEF = 36, 0.62
"""Tiles along each side, and the highest point as a fraction of that side."""
_AZIMUTHS, _ELEVATION = (30, -30, 60, -60, 120, -120, 150, -150), 48
_MOST_STRETCH = np.array([1.6, 1.35])
"""How far the picture may be stretched across and up to fill its cell."""
_ROOM_FOR_NAMES, _LIFT = np.array([30, 36]), np.array([0, 12])
_TICK_LENGTH, _TICK_OFFSET, _NAME_OFFSET = 4, np.array([18, 12]), np.array([44, 32])
_TICK_DROP, _NAME_DROP = np.array([0, 4]), np.array([0, 14])
_RIM_WIDTH = 4.2
_SHADOW, _TINTS, _SHADES = "#2a1505", 12, 6
"""A few dozen colours in all, which a GIF's palette can hold."""
_LIGHT = np.array([-0.45, -0.35, 0.82])
_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


class SurfacePanel(Panel):
    """The floor is a unit square about the origin, with heights from 0 to 1."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._plane = plane = Plane(context)
        self._x, self._y = context.view or plane.scales(0.1)
        count = plane.resolution(_TILES + 1)
        x, y = np.meshgrid(self._x.spread(count), self._y.spread(count))
        loss = plane.loss(x, y)
        known = np.append(loss[np.isfinite(loss)], plane.loss(*plane.held[plane.pair]))
        self._lowest, self._range = float(known.min()), float(np.ptp(known)) or 1.0
        # Steep walls would flatten the valley to nothing, so such heights are drawn as logarithms.
        typical = float(np.median(known)) - self._lowest
        self._knee = typical / 8 if 0 < typical < 0.09 * self._range else None
        heights = self._heights(loss)
        self._aim(heights)
        what = self.words("surface.log-note" if self._knee else "surface.note", loss=self.loss_name)
        self.static = [
            self.cell.heading(self.words("surface.heading")),
            *self.cell.note(*plane.remarks(what)),
        ]
        self.static += self._base()
        self.static += self._tiles(self._x.fraction(x) - 0.5, self._y.fraction(y) - 0.5, heights)
        ticks, names, numbers = zip(*map(self._edge, (0, 1)), strict=True)
        labels = (label.inside(self.cell.body) for label in (*names, *numbers[0], *numbers[1]))
        self.static += [*ticks, *clear_of(self.static, labels)]
        self._trails = [self._trail(run) for run in self.runs]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run, trail in zip(self.runs, self._trails, strict=True):
            head = self.on_surface(run.position(moment)[self._plane.pair])
            is_shown = moment.time < run.rows_in_view + 1 and np.isfinite(head).all()
            line = trail.line(moment.time, head if is_shown else None)
            # Drawn over the walls, with a rim, so that no hill ever hides it.
            marks += [Line(line.points, self.theme.background, _RIM_WIDTH, clip=line.clip), line]
            marks.append(self.dot(run, head, self.cell.body))
        return marks

    def on_surface(self, points: Floats) -> Floats:
        """NaN for points beyond the floor's edge."""
        x, y = points[..., 0], points[..., 1]
        u, v = self._x.fraction(x) - 0.5, self._y.fraction(y) - 0.5
        heights = np.where(
            np.maximum(abs(u), abs(v)) <= 0.501, self._heights(self._plane.loss(x, y)), np.nan
        )
        return self._project(u, v, heights)

    def _trail(self, run: Run) -> Trail:
        points, times = run.path(*self._plane.pair)
        # Long early steps are cut into pieces that follow the surface.
        dense = np.union1d(times, np.arange(0, min(times[-1], 60), 1 / 12))
        along = np.column_stack([np.interp(dense, times, column) for column in points.T])
        return Trail(self.on_surface(along), dense, run.colour, self.cell.body, sizes.LINE_WIDTH)

    def _heights(self, loss: Floats) -> Floats:
        above = np.maximum(loss - self._lowest, 0)
        if self._knee is None:
            return above / self._range
        return np.asarray(np.log1p(above / self._knee) / np.log1p(self._range / self._knee))

    def _aim(self, heights: Floats) -> None:
        """Unless told otherwise, look from where the hills hide least of the path."""
        views = [(azimuth, _ELEVATION) for azimuth in _AZIMUTHS]
        clearest = min(
            views, key=lambda view: round(self._hidden_fraction(heights, *np.radians(view)), 1)
        )
        azimuth, elevation = np.radians(self.context.options.view or clearest)
        self._right = np.array([np.cos(azimuth), -np.sin(azimuth)])
        self._away = np.array([np.sin(azimuth), np.cos(azimuth)])
        body = self.cell.body
        self._elevation, self._unit, self._origin = elevation, np.ones(2), np.zeros(2)
        u, v = np.meshgrid(*[np.linspace(-0.5, 0.5, len(heights))] * 2)
        extent = np.vstack([self._project(u, v, heights).reshape(-1, 2), self._on_floor(_SQUARE)])
        low, high = np.nanmin(extent, axis=0), np.nanmax(extent, axis=0)
        unit = np.maximum([body.width, body.height] - _ROOM_FOR_NAMES, 10) / (high - low)
        self._unit = np.minimum(unit, unit[::-1] * _MOST_STRETCH)
        self._origin = np.array(body.centre) - self._unit * (low + high) / 2 - _LIFT

    def _hidden_fraction(self, heights: Floats, azimuth: float, elevation: float) -> float:
        """Of the path, by following a line of sight from each of its points to the camera."""
        path = np.vstack([run.path(*self._plane.pair)[0] for run in self.runs])
        places = np.column_stack([self._x.fraction(path[:, 0]), self._y.fraction(path[:, 1])])
        places = np.unique(np.round(places.clip(0, 1) * 20), axis=0) / 20
        distances = np.linspace(0, 1.2, 25)
        sight = places[:, None] - distances[:, None] * np.array([np.sin(azimuth), np.cos(azimuth)])
        column, row = np.round(sight.clip(0, 1) * (len(heights) - 1)).astype(int).transpose(2, 0, 1)
        is_over_floor = np.abs(sight - 0.5).max(axis=2) <= 0.5
        hills = np.where(is_over_floor, _RELIEF * np.nan_to_num(heights)[row, column], 0)
        # Below the true line of sight, because a path on a slope that is seen edge-on is lost too.
        clearance = 0.6 * distances * np.tan(elevation) + 0.02
        return float((hills - hills[:, :1] > clearance).any(axis=1).mean())

    def _project(self, u: ArrayLike, v: ArrayLike, height: ArrayLike) -> Floats:
        on_floor = np.stack(np.broadcast_arrays(u, v), axis=-1)
        up = on_floor @ self._away * np.sin(self._elevation) + _RELIEF * np.asarray(
            height
        ) * np.cos(self._elevation)
        return np.asarray(
            self._origin + self._unit * np.stack([on_floor @ self._right, -up], axis=-1)
        )

    def _on_floor(self, points: Floats) -> Floats:
        return self._project(points[:, 0], points[:, 1], 0)

    def _base(self) -> list[Mark]:
        return [
            Shape(
                self._on_floor(_SQUARE),
                self.theme.faint(self.theme.grid, 0.6),
                self.theme.axis,
                role="base",
            )
        ]

    def _tiles(self, u: Floats, v: Floats, heights: Floats) -> list[Mark]:
        def quads(grid: Floats) -> Floats:
            corners = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]
            return np.stack(corners, axis=2).reshape(-1, 4, *grid.shape[2:])

        theme, z, tiles = self.theme, quads(heights), quads(self._project(u, v, heights))
        slopes = (
            np.column_stack([z @ [-1, 1, 1, -1], z @ [-1, -1, 1, 1]]) * _RELIEF * (len(u) - 1) / 2
        )
        normals = np.column_stack([-slopes @ self._right, -slopes @ self._away, np.ones(len(z))])
        shade = (1 - normals @ _LIGHT / np.linalg.norm(normals, axis=1)).clip(0, 1)
        depth = np.column_stack([quads(u).mean(axis=1), quads(v).mean(axis=1)]) @ self._away
        low, high = (
            blend(theme.low_fill, theme.error, 0.14),
            blend(theme.high_fill, theme.error, 0.5),
        )
        marks: list[Mark] = []
        for tile in np.argsort(-depth, kind="stable"):
            if np.isfinite(z[tile]).all():
                tint = blend(low, high, round(min(z[tile].mean(), 1) ** 0.7 * _TINTS) / _TINTS)
                fill = blend(tint, _SHADOW, round(shade[tile] * _SHADES) / _SHADES * 0.3)
                marks.append(Shape(tiles[tile], fill, blend(fill, _SHADOW, 0.07), role="tile"))
        return marks

    def _edge(self, axis: int) -> tuple[Line, Label, list[Label]]:
        """The near edge of the floor along one parameter: its tick marks, name and numbers."""
        theme, setter = self.theme, self.cell.typesetter
        scale, letter = (self._x, self._y)[axis], "xy"[axis]
        side = -0.5 if self._away[1 - axis] > 0 else 0.5
        ticks = ticks_for(scale, 4, self.words)
        along = np.append(scale.fraction(ticks.values) - 0.5, 0)  # The last is the middle.
        edge, outside = (
            self._on_floor(np.insert(along[:, None], 1 - axis, each, axis=1))
            for each in (side, side * 1.1)
        )
        out = (outside - edge)[0] / np.hypot(*(outside - edge)[0])
        stubs = segments(edge[:-1], edge[:-1] + _TICK_LENGTH * out)
        places = edge[:-1] + out * _TICK_OFFSET + _TICK_DROP
        numbers = [
            setter.label(text, x, y, sizes.TICK - 1, theme.muted, CENTRE, role=f"{letter} tick")
            for text, (x, y) in zip(ticks.texts, places, strict=True)
        ]
        x, y = edge[-1] + out * _NAME_OFFSET + _NAME_DROP
        text = self.axis_name(self.trace.parameters[self._plane.pair[axis]]) + ticks.offset
        name = setter.label(text, x, y, sizes.AXIS_NAME, theme.ink, CENTRE, role=f"{letter} name")
        name = setter.fit(name, self.cell.box.width / 2.2)
        return Line(stubs, theme.axis, 1, role=f"{letter} ticks"), name, numbers
