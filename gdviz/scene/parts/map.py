"""The contours on one pair of axes, with the minima and each run's path across them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Dots, Line, Mark
from gdviz.scene.parts.contours import Contours
from gdviz.scene.parts.map_arrows import MapArrows
from gdviz.scene.parts.map_penalty import penalty_marks, pull_on
from gdviz.scene.parts.plane import Plane
from gdviz.scene.parts.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment

_CROSS = np.array([[-6, 0], [6, 0], [np.nan, np.nan], [0, -6], [0, 6]])
_RECENT, _RECENT_WIDTH, _OLD_PATH = 0.08, 1.8, 0.3
"""A fraction of the run; and how much of its colour the path before that keeps."""
_FINE_DOT_RADIUS = 3
_CROSS_WIDTH = 1.6


def cross(point: Floats, colour: str) -> Line:
    return Line(point + _CROSS, colour, _CROSS_WIDTH, role="minimum")


class Map:
    def __init__(self, plane: Plane, axes: Axes, *, is_close_up: bool = False) -> None:
        self._is_fine = is_close_up and plane.context.is_about_calming
        """If so, nothing may hide how small the jitter gets."""
        self._context, self._pair, self.axes = plane.context, plane.pair, axes
        self._theme, self.contours = plane.context.cell.theme, Contours(plane, axes)
        minima = axes.at(*plane.minima.T)
        self.minima = minima[axes.box.holds(minima)]
        self.pull = pull_on(plane, axes)
        self.bands = self.contours.bands + penalty_marks(plane, axes)
        self.crosses = [cross(each, self._theme.ink) for each in self.minima]
        self.trails = {run: self._trail(run) for run in plane.context.runs}
        self.starts = np.array(sorted({tuple(trail.points[0]) for trail in self.trails.values()}))
        # A band goes underneath, and then the longest path.
        self._in_order = sorted(
            self.trails.items(), key=lambda pair: (not pair[0].style.band_colour, -pair[1].length)
        )
        self._cuts = lru_cache(maxsize=2)(self._cut)
        self.arrows = [
            MapArrows(run, plane.pair, axes, plane.context.cell) for run in plane.context.annotated
        ]

    def at(self, values: Floats) -> Floats:
        return self.axes.at(values[..., self._pair[0]], values[..., self._pair[1]])

    def point(self, values: Floats) -> Floats:
        return self.axes.point(values[self._pair[0]], values[self._pair[1]])

    def places(self, run: Run, rows: Indices) -> Floats:
        return self.axes.box.clamp(self.at(run.trace.values[rows]))

    def marks(self, moment: Moment) -> list[Mark]:
        paths, dots = self._paths_and_dots(moment.time)
        return [*paths, *(mark for each in self.arrows for mark in each.marks(moment)), *dots]

    @keeps_last
    def _paths_and_dots(self, time: float) -> tuple[list[Mark], list[Mark]]:
        box, moment, dots = self.axes.box, Moment(time), list[Mark]()
        paths: list[Mark] = [*self.cuts(moment)]
        for run, trail in self._in_order:
            now = run.own(moment)
            head, has_left = self.point(run.position(now)), now.time > trail.end
            line = trail.line(
                now.time, None if has_left and run.trace.status == "diverged" else head
            )
            paths += self._with_recent_part(run, trail, line, now.time)
            if len(self.trails) == 1 and not self._is_fine:
                paths.append(trail.footprints(now.time, line.width + 0.7))
            radius = _FINE_DOT_RADIUS if self._is_fine else run.style.dot_radius
            style = run.colour, radius, self._theme.background
            if (row := run.other_extreme(now)) is not None:
                other = self.point(run.trace.values[row])
                hollow = self._theme.background, run.style.dot_radius - 1.5, run.colour
                dots.append(Dots(other, *hollow, role="other extreme", clip=box))
            dots.append(Dots(head, *style, role="dot", clip=box))
        return paths, dots

    def _with_recent_part(self, run: Run, trail: Trail, line: Line, time: float) -> list[Mark]:
        """Where a rate decays, the old path pales, so that the jitter is seen to shrink."""
        if not self._context.is_about_calming:
            return [line]
        begin = trail.count_until(time - _RECENT * run.trace.iterations)
        recent = replace(
            line, points=line.points[max(0, begin - 1) :], width=_RECENT_WIDTH, role="recent"
        )
        return [replace(line, colour=self._theme.faint(run.colour, _OLD_PATH)), recent]

    def _trail(self, run: Run) -> Trail:
        """A diverging run's goes on until it has left these axes."""
        rows = run.kept_rows
        is_out = (rows >= run.rows_in_view) & ~self.axes.box.holds(self.at(run.trace.values[rows]))
        is_gone = is_out[:-1] & is_out[1:]
        rows = rows[: is_gone.argmax() + 2] if is_gone.any() else rows
        points, times = run.path(*self._pair, rows=rows)
        colour, width = run.style.stroke(run.colour, sizes.PATH_WIDTH)
        return Trail(self.axes.at(*points.T), times, colour, self.axes.box, width)

    def cuts(self, moment: Moment) -> list[Line]:
        """The line along which another panel's curve is the loss."""
        cuts = []
        for run in self._context.annotated if self._context.cuts else ():
            (x, y), (left, top, right, bottom) = self.point(run.position(moment)), self.axes.box
            ways = (left, y, right, y), (x, top, x, bottom)
            pairs = zip(self._pair, ways, strict=True)
            cuts += [self._cuts(ends) for n, ends in pairs if n in self._context.cuts]
        return cuts

    def _cut(self, ends: tuple[float, ...]) -> Line:
        style = self._theme.error, sizes.LINE_WIDTH
        return Line(np.array(ends).reshape(2, 2), *style, role="cut", clip=self.axes.box)
