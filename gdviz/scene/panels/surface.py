"""The loss as a landscape, seen by a fixed camera, with the path on it and its shadow below."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import CENTRE, RIGHT, Dots, Label, Line, Mark, Shape, segments
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.camera import FLOOR, Camera
from gdviz.scene.parts.map import cross
from gdviz.scene.parts.plane import Plane
from gdviz.scene.parts.relief import Relief
from gdviz.scene.parts.trail import Trail
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, View
from gdviz.scene.ticks import short_amount, ticks_for
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_NEXT_TO_NOTHING = 1e-9
"""Of the surface's height. A lowest point below this is 0, as far as the run could tell."""
_AZIMUTHS = (-35, 35, -50, 50, -20, 20, -62, 62, -76, 76)
"""In order of preference. From all of them both axes run as on the contours: right, and away."""
_ELEVATIONS_AND_RISES = (28, 0.85), (21, 0.85), (38, 0.55), (48, 0.4)
"""The later ones see into a narrow valley."""
_COST_OF_HIDING = 0.5
"""Of the whole path, against that of its seeming to climb by the side of the floor."""
_SIDE_ON, _COST_OF_TURNING = 62, 0.003
"""Past this azimuth the first axis hardly runs to the right, and each degree costs so much."""
_ALONG_THE_SIGHT = np.linspace(0.04, 1.2, 24)
_CLEAR_FALL = 0.4
"""How far down the page a path should go, if it falls by the whole height of the surface."""
_ROOM_LEFT, _ROOM_RIGHT, _ROOM_ABOVE, _ROOM_BELOW = 46, 20, 8, 36
_TICK_LENGTH, _TICK_OFFSET, _NAME_OFFSET = 4, np.array([18, 12]), np.array([50, 32])
_TICK_DROP, _NAME_DROPS = np.array([0, 3]), range(8, 120, 12)
_RIM_WIDTH, _SHADOW, _SHADOW_RADIUS = 4.2, 0.4, 3


class SurfacePanel(Panel):
    def __init__(self, context: PanelContext, relief: Relief | None = None) -> None:
        """`relief` is that of another with the same view, which need not be traced again."""
        super().__init__(context)
        self._plane = plane = Plane(context)
        self.view: View = context.view or plane.scales(0.1)
        self.relief = relief or Relief(plane, self.view)
        paths = {run: self._path(run) for run in self.runs}
        self.camera = camera = self._aim(np.vstack([points for points, _ in paths.values()]))
        self._trails, body = {}, self.cell.body
        for run, (points, times) in paths.items():
            shade = self.theme.faint(run.colour, _SHADOW)
            colour, width = run.style.stroke(run.colour, sizes.LINE_WIDTH)
            self._trails[run] = (
                Trail(camera.at(points), times, colour, body, width),
                Trail(camera.on_floor(points), times, shade, body),
            )
        notes = [self.words("surface.note", loss=self.loss_name)]
        if self.relief.is_log:
            values = {"loss": self.loss_name, "knee": self.words.number(self.relief.knee, 1)}
            notes = [self.words(f"surface.log-note{form}", **values) for form in ("", ".short")]
        self.static = [
            *self.cell.heading(self.words("surface.heading")),
            *self.cell.note(*plane.remarks(*notes)),
            self.floor(camera),
            *self.relief.marks(camera),
        ]
        self.static += self.rulers(camera)
        self.static += self._landmarks()

    def dynamic(self, moment: Moment) -> list[Mark]:
        return list(self._paths(moment.time))

    @keeps_last
    def _paths(self, time: float) -> list[Mark]:
        marks: list[Mark] = []
        for run, (trail, shadow) in self._trails.items():
            now = run.own(Moment(time))
            point = self.relief.at(run.position(now)[self._plane.pair])
            ends = head, foot = np.array([self.camera.at(point), self.camera.on_floor(point)])
            is_shown = now.time < run.rows_in_view + 1 and self.cell.body.has(head)
            line = trail.line(now.time, head if is_shown else None)
            below = shadow.line(now.time, foot if is_shown else None, "shadow")
            # Drawn over the walls, with a rim, so that no hill ever hides it.
            rim = Line(line.points, self.theme.background, _RIM_WIDTH, clip=line.clip)
            marks += [below, rim, line]
            if is_shown:
                marks.append(Line(ends, below.colour, 1, (2, 3), role="plumb line"))
                marks.append(Dots(foot, below.colour, _SHADOW_RADIUS, role="foot"))
                marks.append(self.dot(run, head, self.cell.body))
        return marks

    def places(self, run: Run, rows: Indices) -> Floats:
        points = self.camera.at(self.relief.at(run.trace.values[rows][:, self._plane.pair]))
        return self.cell.body.clamp(points)[:, None]

    def floor(self, camera: Camera) -> Shape:
        fill = self.theme.faint(self.theme.grid, 0.5)
        return Shape(
            camera.on_floor(FLOOR), fill, self.theme.faint(self.theme.axis, 0.6), role="floor"
        )

    def rulers(self, camera: Camera) -> list[Mark]:
        body = self.cell.body
        ticks, numbers, names = zip(*(self._edge(camera, axis) for axis in (0, 1)), strict=True)
        labels = clear_of([], (label.inside(body) for label in (*numbers[0], *numbers[1])))
        upright, heights = self._upright(camera)
        labels += clear_of(labels, (label.inside(body) for label in heights))
        outline = camera.on_floor(np.vstack([FLOOR, FLOOR[:1]]))
        ink = ink_of(outline, outline[[0, 2]], outline[[1, 3]], within=body)
        for candidates in names:
            labels += clearest(candidates, body, ink, [label.box for label in labels])
        return [*ticks, upright, *labels]

    def _upright(self, camera: Camera) -> tuple[Line, list[Label]]:
        """The axis of the loss."""
        relief, corner = self.relief, camera.leftmost
        scale = Scale(relief.lowest, relief.highest)
        ticks = ticks_for(scale, 2 if relief.is_log else 4, self.words, in_full=True)
        # It begins at the surface's lowest point. The floor lies lower only to show the shadow.
        lowest = relief.lowest if abs(relief.lowest) > _NEXT_TO_NOTHING * scale.span else 0
        texts = [short_amount(lowest, self.words), *ticks.texts]
        heights = np.append(relief.height(np.array([relief.lowest, *ticks.values])), 1)
        starts = camera.at(np.column_stack([np.tile(corner, (len(heights), 1)), heights]))
        ends = np.array([*(starts[:-1] - [_TICK_LENGTH, 0]), starts[0]])
        style = sizes.TICK, self.theme.muted, RIGHT
        labels = [
            self.cell.typesetter.label(text, x - 2, y, *style, role="z tick")
            for text, (x, y) in zip(texts, ends, strict=False)
        ]
        return Line(segments(starts, ends), self.theme.axis, 1, role="z ticks"), labels

    def _path(self, run: Run) -> tuple[Floats, Floats]:
        points, times = run.path(*self._plane.pair)
        # Long early steps are cut into pieces that follow the surface.
        dense = np.union1d(times, np.arange(0, min(times[-1], 60), 1 / 12))
        along = np.column_stack([np.interp(dense, times, column) for column in points.T])
        return self.relief.at(along), dense

    def _aim(self, path: Floats) -> Camera:
        """Unless told otherwise, look from where a path that falls also falls on the page."""
        path = path[np.isfinite(path).all(axis=1)]
        path = path if len(path) else np.zeros((1, 3))
        places = path[np.unique(np.round(path[:, :2] * 25), axis=0, return_index=True)[1]]

        is_falling = np.diff(path[:, 2]) <= 0
        hills: dict[float, Floats] = {
            each: self._hills_before(places, Camera(each, 0)) for each in _AZIMUTHS
        }

        def cost(camera: Camera) -> float:
            rises = -np.diff(camera.at(path)[:, 1])
            falsely_up = np.fmax(rises[is_falling], 0).sum()
            hidden = _COST_OF_HIDING * _hidden_fraction(places, hills[camera.azimuth], camera)
            too_flat = max(0, _CLEAR_FALL * (path[0, 2] - path[-1, 2]) + rises.sum())
            askew = _COST_OF_TURNING * max(0, abs(camera.azimuth) - _SIDE_ON)
            return round(float(falsely_up + hidden + too_flat + askew), 2)

        cameras = [Camera(each, *rest) for rest in _ELEVATIONS_AND_RISES for each in _AZIMUTHS]
        asked = self.context.options.view
        camera = Camera(*asked) if asked else min(cameras, key=cost)
        left, top, right, bottom = self.cell.body
        room = Box(left + _ROOM_LEFT, top + _ROOM_ABOVE, right - _ROOM_RIGHT, bottom - _ROOM_BELOW)
        return camera.framing(self.relief.extent, path, room)

    def _hills_before(self, places: Floats, camera: Camera) -> Floats:
        """For each place, the surface's heights on the way to the camera."""
        way = _ALONG_THE_SIGHT[:, None] * camera.away
        return self.relief.height_over(places[:, None, :2] - way)

    def _landmarks(self) -> list[Mark]:
        """A cross on each minimum and under it, and the names of the start and the nearest."""
        theme, body, trail = self.theme, self.cell.body, self._trails[self.runs[0]][0]
        minima = self.relief.at(self._plane.minima)
        minima = minima[np.isfinite(minima).all(axis=1)]
        on_top, below = self.camera.at(minima), self.camera.on_floor(minima)
        marks: list[Mark] = [replace(cross(each, theme.axis), role="") for each in below]
        marks += [cross(each, theme.ink) for each in on_top]
        named = [("tag.start", trail.points[0])]
        if len(minima):
            gaps = np.nan_to_num(np.hypot(*(on_top - trail.points[-1]).T))
            named.append(("tag.minimum", on_top[gaps.argmin()]))
        ink = ink_of(*(each.points for each, _ in self._trails.values()), within=body)
        for key, point in (pair for pair in named if body.holds(pair[1])):
            tag = self.cell.tag(self.words(key), point, theme.ink, has_halo=False)
            taken = [mark.box for mark in self.static + marks if isinstance(mark, Label)]
            marks += clearest(beside(tag, 9), body, ink, taken)
        return marks

    def _edge(self, camera: Camera, axis: int) -> tuple[Line, list[Label], list[Label]]:
        """The floor's near edge along one parameter: its ticks, numbers and places for a name."""
        theme, setter = self.theme, self.cell.typesetter
        scale, letter = self.view[axis], "xy"[axis]
        ticks = ticks_for(scale, 4, self.words)
        along = np.append(scale.fraction(ticks.values) - 0.5, 0)  # The last is the middle.
        points, outwards = np.zeros((len(along), 3)), np.zeros(3)
        outwards[1 - axis] = -0.5 if camera.away[1 - axis] > 0 else 0.5
        points[:, axis] = along
        edge, out = camera.on_floor(points + outwards), camera.at(outwards) - camera.origin
        out /= np.hypot(*out)
        stubs = segments(edge[:-1], edge[:-1] + _TICK_LENGTH * out)
        places = edge[:-1] + out * _TICK_OFFSET + _TICK_DROP
        numbers = [
            setter.label(text, x, y, sizes.TICK, theme.muted, CENTRE, role=f"{letter} tick")
            for text, (x, y) in zip(ticks.texts, places, strict=True)
        ]
        x, y = edge[-1] + out * _NAME_OFFSET
        room = self.cell.box.width / 2.6
        text = self.axis_name(self._plane.pair[axis], room) + ticks.offset
        name = setter.label(text, x, y, sizes.AXIS_NAME, theme.ink, CENTRE, role=f"{letter} name")
        names = [replace(setter.fit(name, 1.2 * room), y=y + drop) for drop in _NAME_DROPS]
        return Line(stubs, theme.axis, 1, role=f"{letter} ticks"), numbers, names


def _hidden_fraction(places: Floats, hills: Floats, camera: Camera) -> float:
    """Of these places, by following a line of sight from each over the hills to the camera."""
    sight = places[:, 2:] + _ALONG_THE_SIGHT * np.tan(np.radians(camera.elevation)) / camera.rise
    return float((hills > sight).any(axis=1).sum() / max(1, len(places)))
