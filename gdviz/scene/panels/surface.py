"""The loss as a landscape, seen by a still camera, with the path on it."""

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Floats
from gdviz.scene.axes import NAME_SIZE, TICK_SIZE
from gdviz.scene.labels import CENTRE, Label, clear_of
from gdviz.scene.marks import Line, Mark, Shape, segments
from gdviz.scene.panels.panel import Panel, PanelContext
from gdviz.scene.panels.plane import Plane
from gdviz.scene.panels.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.theme import blend
from gdviz.scene.timeline import Moment

_TILES, _RELIEF, _ELEVATION = 36, 0.62, 48
_LIGHT = np.array([-0.45, -0.35, 0.82])
_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


class SurfacePanel(Panel):
    """The ground is a unit square about the origin, with heights from 0 to 1."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._plane = plane = Plane(context)
        self._x, self._y = plane.scales(0.1)
        count = plane.resolution(_TILES + 1)
        x, y = np.meshgrid(self._x.spread(count), self._y.spread(count))
        loss = plane.loss(x, y)
        known = np.append(loss[np.isfinite(loss)], plane.loss(*plane.held[plane.pair]))
        self._floor, self._range = float(known.min()), float(np.ptp(known)) or 1.0
        # Steep walls would flatten the valley to nothing, so such heights are drawn as logarithms.
        typical = float(np.median(known)) - self._floor
        self._knee = typical / 8 if 0 < typical < 0.09 * self._range else None
        heights = self._heights(loss)
        self._aim(heights)
        what = f"height: {self.trace.problem.loss_name}" + ", on a log scale" * bool(self._knee)
        self.static = [self.cell.heading("The surface"), *self.cell.note(*plane.remarks(what))]
        self.static += self._base()
        self.static += self._tiles(self._x.fraction(x) - 0.5, self._y.fraction(y) - 0.5, heights)
        self.static += clear_of(self.static, self._names())
        self._trails = [self._trail(run) for run in self.runs]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run, trail in zip(self.runs, self._trails, strict=True):
            head = self.on_surface(run.position(moment)[self._plane.pair])
            is_shown = moment.time < run.framed + 1 and np.isfinite(head).all()
            line = trail.line(moment.time, head if is_shown else None)
            # Drawn over the walls, with a rim, so that no hill ever hides it.
            marks += [Line(line.points, self.theme.background, 4.2, clip=line.clip), line]
            marks.append(self.dot(run, head, self.cell.body))
        return marks

    def on_surface(self, points: Floats) -> Floats:
        """NaN for points beyond the ground's edge."""
        x, y = points[..., 0], points[..., 1]
        u, v = self._x.fraction(x) - 0.5, self._y.fraction(y) - 0.5
        heights = np.where(
            np.maximum(abs(u), abs(v)) <= 0.501, self._heights(self._plane.loss(x, y)), np.nan
        )
        return self._project(u, v, heights)

    def _trail(self, run: Run) -> Trail:
        points, times = run.path(*self._plane.pair)
        # Long early steps are cut into pieces that follow the ground.
        dense = np.union1d(times, np.arange(0, min(times[-1], 60), 1 / 12))
        along = np.column_stack([np.interp(dense, times, column) for column in points.T])
        return Trail(self.on_surface(along), dense, run.colour, self.cell.body, 2.2)

    def _heights(self, loss: Floats) -> Floats:
        above = np.maximum(loss - self._floor, 0)
        if self._knee is None:
            return above / self._range
        return np.asarray(np.log1p(above / self._knee) / np.log1p(self._range / self._knee))

    def _aim(self, heights: Floats) -> None:
        """Unless told otherwise, look from where the hills hide least of the path."""
        views = [(azimuth, _ELEVATION) for azimuth in (30, -30, 60, -60, 120, -120, 150, -150)]
        clearest = min(
            views, key=lambda view: round(self._hidden_fraction(heights, *np.radians(view)), 1)
        )
        azimuth, elevation = np.radians(self.context.options.view or clearest)
        self._right = np.array([np.cos(azimuth), -np.sin(azimuth)])
        self._away = np.array([np.sin(azimuth), np.cos(azimuth)])
        body = self.cell.body
        self._elevation, self._unit, self._origin = elevation, np.ones(2), np.zeros(2)
        u, v = np.meshgrid(*[np.linspace(-0.5, 0.5, len(heights))] * 2)
        extent = np.vstack([self._project(u, v, heights).reshape(-1, 2), self._on_ground(_SQUARE)])
        low, high = np.nanmin(extent, axis=0), np.nanmax(extent, axis=0)
        unit = np.maximum([body.width - 30, body.height - 36], 10) / (high - low)
        self._unit = np.minimum(unit, unit[::-1] * [1.6, 1.35])
        self._origin = np.array(body.centre) - self._unit * (low + high) / 2 - np.array([0, 12])

    def _hidden_fraction(self, heights: Floats, azimuth: float, elevation: float) -> float:
        path = np.vstack([run.path(*self._plane.pair)[0] for run in self.runs])
        ground = np.column_stack([self._x.fraction(path[:, 0]), self._y.fraction(path[:, 1])])
        ground = np.unique(np.round(ground.clip(0, 1) * 20), axis=0) / 20
        distances = np.linspace(0, 1.2, 25)
        sight = ground[:, None] - distances[:, None] * np.array([np.sin(azimuth), np.cos(azimuth)])
        column, row = np.round(sight.clip(0, 1) * (len(heights) - 1)).astype(int).transpose(2, 0, 1)
        hills = (
            _RELIEF * np.nan_to_num(heights)[row, column] * (np.abs(sight - 0.5).max(axis=2) <= 0.5)
        )
        return float(
            (hills - hills[:, :1] > 0.6 * distances * np.tan(elevation) + 0.02).any(axis=1).mean()
        )

    def _project(self, u: ArrayLike, v: ArrayLike, height: ArrayLike) -> Floats:
        ground = np.stack(np.broadcast_arrays(u, v), axis=-1)
        up = ground @ self._away * np.sin(self._elevation) + _RELIEF * np.asarray(height) * np.cos(
            self._elevation
        )
        return np.asarray(
            self._origin + self._unit * np.stack([ground @ self._right, -up], axis=-1)
        )

    def _on_ground(self, points: Floats) -> Floats:
        return self._project(points[:, 0], points[:, 1], 0)

    def _base(self) -> list[Mark]:
        return [
            Shape(
                self._on_ground(_SQUARE),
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
                # A few dozen tints in all, which a GIF's palette can hold.
                tint = blend(low, high, round(min(z[tile].mean(), 1) ** 0.7 * 12) / 12)
                fill = blend(tint, "#2a1505", round(shade[tile] * 6) / 6 * 0.3)
                marks.append(Shape(tiles[tile], fill, blend(fill, "#2a1505", 0.07), role="tile"))
        return marks

    def _names(self) -> list[Label]:
        """The two near edges of the ground, each with its parameter's name and ticks."""
        theme, names, numbers = self.theme, [], []
        for axis, scale in enumerate((self._x, self._y)):
            letter = "xy"[axis]
            side = -0.5 if self._away[1 - axis] > 0 else 0.5
            ticks = scale.ticks(4)
            along = np.append(scale.fraction(ticks.values) - 0.5, 0)
            edge, outside = (
                self._on_ground(np.insert(along[:, None], 1 - axis, s, axis=1))
                for s in (side, side * 1.1)
            )
            out = (outside - edge)[0] / np.hypot(*(outside - edge)[0])
            self.static.append(
                Line(
                    segments(edge[:-1], edge[:-1] + 4 * out), theme.axis, 1, role=f"{letter} ticks"
                )
            )
            for text, (x, y) in zip(
                ticks.texts, edge + out * [18, 12] + np.array([0, 4]), strict=False
            ):
                numbers.append(
                    Label(text, x, y, TICK_SIZE - 1, theme.muted, CENTRE, role=f"{letter} tick")
                )
            x, y = edge[-1] + out * [44, 32] + np.array([0, 14])
            name = self.axis_name(self._plane.pair[axis]) + ticks.offset
            names.append(
                Label(name, x, y, NAME_SIZE, theme.ink, CENTRE, role=f"{letter} name").within(
                    self.cell.box.width / 2.2
                )
            )
        return [label.inside(self.cell.body) for label in (*names, *numbers)]
