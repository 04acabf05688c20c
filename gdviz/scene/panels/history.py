"""What the panels that plot something against the iteration, or the epoch, have in common."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import LEFT, Dots, Label, Line, Mark
from gdviz.scene.naming import name_of
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import stacked

SLIVER = 0.02
"""Of a linear axis. If the story lies in less, a logarithmic one takes its place."""
_MOST_OF_THE_DROP = 0.9
_MARGIN = 0.035
"""So that a first sheer drop is not lost in the axis."""
_WORTH_OF_GOING_ALONG = 0.7
"""For pacing: a pixel across counts as this much of a pixel down."""
_MOST_NAMED = 5
"""More names would hide the curves; the legend has them all."""
_PREVIEW, _DOT_RADIUS, _DIAMOND_RADIUS, _TAG_OFFSET = 0.22, 4.5, 2.8, np.array([7, -10])
_HELD_OUT_DASH, _NAME_GAP, _MOST_FOR_NAMES = (5, 3), 9, 0.35
_BUSY_WIDTH = 1.7


class Series(NamedTuple):
    """One curve of a run."""

    heights: Floats
    """One for each row."""
    colour: str
    name: str = ""
    """For a run that has several."""
    role: str = "path"
    between: Callable[[Moment], float] | None = None
    """Its height between two rows, if that is not on the straight line from one to the other."""
    known: Indices | None = None
    """The rows that have a height, if only some do. Between them, its dot waits at the last."""

    def latest(self, rows: Indices) -> Indices:
        if self.known is None:
            return rows
        count = np.searchsorted(self.known, rows, side="right")
        return np.where(count, self.known[count - 1], rows)


class HistoryPanel(Panel):
    axes: Axes

    is_busy = False
    """If so, the curves are thin, no name stands on them, and they may dip out of the plot."""

    @abstractmethod
    def series(self, run: Run) -> list[Series]: ...

    def plot(self, y: Scale, name: str, *, may_stretch: bool = True) -> list[Mark]:
        """Make the axes and the curves, and give the static marks.

        With `may_stretch`, the early iterations get more room if all that happens is in them.
        """
        words, in_epochs = self.words, self.context.counts_epochs
        x = self._time_scale(may_stretch=may_stretch and not (in_epochs or self.is_busy))
        self._series = {run: self.series(run) for run in self.runs}
        self._names = {
            (r, e.role): self._name_of(r, e) for r, own in self._series.items() for e in own
        }
        self._is_beside = len(self.runs) == 1 or self.is_busy
        """Whether the names ride level with the dots, in room that is kept for them."""
        if self._is_beside and any(self._names.values()):
            room = _NAME_GAP + max(
                self.cell.typesetter.width(e, sizes.TAG) for e in self._names.values()
            )
            fraction = min(room / self.cell.axes(x, y).box.width, _MOST_FOR_NAMES)
            x = replace(x, high=float(x.value(1 / (1 - fraction))), last_tick=x.high)
        self.axes = axes = self.make_axes(x, y)
        # What is below a logarithmic axis, such as a perfect fit, is drawn along the floor.
        self._floor = axes.y.low if axes.y.is_log and not self.is_busy else -np.inf
        width = _BUSY_WIDTH if self.is_busy else sizes.LINE_WIDTH
        self.trails = [
            (run, each, self._trail(run, each, width))
            for run, own in self._series.items()
            for each in own
        ]
        names = words("axis.epoch" if in_epochs else "axis.iteration"), name
        x_name, y_name = (
            words("axis.log", name=name) if scale.is_log else name
            for name, scale in zip(names, (axes.x, axes.y), strict=True)
        )
        previews = (self._preview(series, trail) for _, series, trail in self.trails)
        return [*self.cell.rulers(axes, (x_name, y_name)), *previews]

    def both_series(self, run: Run, training: Floats, held_out: Floats) -> list[Series]:
        """Alone, the held-out curve is in the ink of its samples. Among others, it is dashed."""
        colour = self.theme.ink if len(self.runs) == 1 else run.colour
        return [
            Series(training, run.style.loss_colour, self.words("series.training")),
            Series(held_out, colour, self.words("series.held-out"), "held out"),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        return list(self._curves(moment.time))

    @keeps_last
    def _curves(self, time: float) -> list[Mark]:
        box, rim = self.axes.box, self.theme.background
        marks, tags = list[Mark](), list[Label]()
        for run, series, trail in self.trails:
            now = run.own(Moment(time))
            head = self._head(run, series, now)
            if any(map(math.isnan, head.tolist())):
                continue  # A recorded loop has not reported it yet.
            is_held_out = series.role == "held out"
            dash = _HELD_OUT_DASH if is_held_out and len(self.runs) > 1 else None
            line = trail.line(now.time, head, series.role, dash)
            dot = Dots(head, line.colour, _DOT_RADIUS, rim, role="dot", clip=box)
            if is_held_out:
                style = rim, _DIAMOND_RADIUS, line.colour
                dot = Dots(head, *style, is_diamond=True, role="held-out dot", clip=box)
            marks += [line, dot]
            if (name := self._names[run, series.role]) and self._is_beside:
                tag = self.cell.tag(name, (head[0] + _NAME_GAP, head[1]), line.colour, LEFT)
                tags.append(self.cell.typesetter.fit(tag, _MOST_FOR_NAMES * box.width))
            elif name:
                tags.append(self._name_on(replace(line, colour=series.colour), name))
        return [*marks, *stacked(tags, box)]

    def places(self, run: Run, rows: Indices) -> Floats:
        curves = [self.axes.box.clamp(self.at(run, each, rows)) for each in self._series[run]]
        if not curves:
            return np.zeros((len(rows), 1, 2))
        points = np.stack(curves, axis=1)
        # A line that only grows longer says less than one that falls, and a level one nothing.
        points[..., 0] *= _WORTH_OF_GOING_ALONG
        is_level = np.ptp(points[..., 1], axis=0).max() < sizes.VISIBLE
        return np.zeros_like(points) if is_level else points

    def at(self, run: Run, series: Series, rows: Indices) -> Floats:
        rows = series.latest(rows)
        heights = np.maximum(series.heights[rows], self._floor)
        return self.axes.at(rows * self._time_a_row(run), heights)

    def _head(self, run: Run, series: Series, moment: Moment) -> Floats:
        row, fraction = run.row(moment), moment.time % 1
        head = self._point(run, series, row)
        if fraction:
            head += fraction * (self._point(run, series, min(row + 1, run.last)) - head)
        if fraction and series.between:
            head[1] = self.axes.point(0, series.between(moment))[1]
        return head

    def _point(self, run: Run, series: Series, row: int) -> Floats:
        if series.known is not None:
            row = int(series.latest(np.array(row)))
        height = max(series.heights.item(row), self._floor)
        return self.axes.point(row * self._time_a_row(run), height)

    def _name_of(self, run: Run, series: Series) -> str:
        if len(self.runs) == 1:
            return series.name
        is_named = len(self.runs) <= _MOST_NAMED and series.role == "path"
        return name_of(run, self.words) if is_named else ""

    def _time_a_row(self, run: Run) -> float:
        per_epoch = run.trace.iterations_per_epoch if self.context.counts_epochs else 1
        return run.trace.stride / per_epoch

    def _trail(self, run: Run, series: Series, width: float) -> Trail:
        rows = run.kept_rows
        if series.known is not None:
            rows = np.union1d(series.latest(rows[rows >= series.known[0]]), series.known[:1])
        points = self.at(run, series, rows)
        colour, width = run.style.stroke(series.colour, width)
        return Trail(points, rows.astype(float), colour, self.axes.box, width)

    def _preview(self, series: Series, trail: Trail) -> Line:
        """The whole curve, faintly, so that even the first frame says something."""
        colour, box = self.theme.faint(series.colour, _PREVIEW), self.axes.box
        width = trail.thinning * sizes.GUIDE_WIDTH
        return Line(trail.until(np.inf), colour, width, role="preview", clip=box)

    def _name_on(self, line: Line, name: str) -> Label:
        """It rides with the dot, but stops short of the crowd along the floor."""
        box = self.axes.box
        above_the_crowd = box._replace(bottom=box.bottom - 0.2 * box.height).grown(1)
        roomy = line.points[above_the_crowd.holds(line.points)]
        place = (roomy if len(roomy) else line.points)[-1] + _TAG_OFFSET
        tag = self.cell.tag(name, place, line.colour, LEFT)
        return self.cell.typesetter.fit(tag, box.width * 0.8)

    def _time_scale(self, *, may_stretch: bool) -> Scale:
        """Logarithmic only if every drop would otherwise be squeezed against the axis."""
        runs = self.context.framed
        last = max(1, *(run.trace.iterations * self._time_a_row(run) for run in runs))

        def is_squeezed(run: Run) -> bool:
            loss = run.trace.loss
            early = loss[min(int(SLIVER * last / run.trace.stride), len(loss) - 1)]
            return bool(loss[0] - early > _MOST_OF_THE_DROP * (loss[0] - loss.min()) > 0)

        if may_stretch and all(map(is_squeezed, runs)):
            return Scale((last + 1) ** -_MARGIN - 1, last * 1.25, "log-count")
        return Scale(-_MARGIN * last, (1 + _MARGIN) * last, "count")
