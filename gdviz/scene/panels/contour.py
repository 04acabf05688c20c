"""The path across the loss's contours."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.axes import Axes
from gdviz.scene.labels import LEFT, RIGHT, Label, clear_of
from gdviz.scene.marks import Arrow, Line, Mark
from gdviz.scene.panels.bands import bands
from gdviz.scene.panels.panel import Panel, PanelContext
from gdviz.scene.panels.plane import Plane
from gdviz.scene.panels.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.text import round_down

_CROSS = np.array([[-6, 0], [6, 0], [np.nan, np.nan], [0, -6], [0, 6]])
_DOWNHILL_LENGTH = 38


class ContourPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        plane = Plane(context)
        self._pair = plane.pair
        self.axes = self.cell.axes(*plane.scales(0.1))
        if context.options.equal_axes:
            # Twice, because new ticks can change the room that is left.
            self.axes = _equalised(self.cell.axes(_equalised(self.axes).x, _equalised(self.axes).y))
        box = self.axes.box
        self._trails = []
        for run in self.runs:
            points, times = run.path(*plane.pair)
            self._trails.append(Trail(self.axes.at(*points.T), times, run.colour, box))
        names = self.axis_name(plane.pair[0]), self.axis_name(plane.pair[1])
        self.static = [
            self.cell.heading("The path" + "s" * (len(self.runs) > 1) + " downhill"),
            *self.cell.note(*plane.remarks(f"contours of equal {self.trace.problem.loss_name}")),
            *bands(plane, self.axes, self.theme),
            *self.cell.rulers(self.axes, names, grid=False),
        ]
        self._mark_minima(self.axes.at(*plane.minima.T))
        if self.trace.settings.optimizer != "gd" and not context.is_race:
            self._prepare_arrows()

    def dynamic(self, moment: Moment) -> list[Mark]:
        paths: list[Mark] = []
        dots: list[Mark] = []
        # The longest path goes underneath.
        for run, trail in sorted(
            zip(self.runs, self._trails, strict=True), key=lambda each: -each[1].length
        ):
            head = self._at(run.position(moment))
            paths += trail.marks(moment.time, head if moment.time < run.framed + 1 else None)
            dots.append(self.dot(run, head, self.axes.box))
        arrows = [] if self.context.is_race else self._arrows(self.runs[0], moment)
        return [*paths, *arrows, *dots]

    def _at(self, values: Floats) -> Floats:
        return self.axes.at(*values[self._pair])

    def _arrows(self, run: Run, moment: Moment) -> list[Mark]:
        trace, box, theme, row = run.trace, self.axes.box, self.theme, run.row(moment)
        if run.is_over(moment) or row >= run.framed:
            return []
        if trace.settings.optimizer == "gd":
            turn = run.turn(moment)
            tail, tip = (
                self._at(run.before_turn(row, turn)),
                self._at(run.before_turn(row, turn + 1)),
            )
            step = np.array([tail, tail + moment.arrow * (tip - tail)])
            return (
                [Arrow(step, theme.step, role="step", clip=box)]
                if np.hypot(*(tip - tail)) > 9
                else []
            )
        tail, to_pixels = self._at(trace.values[row]), self._pixels_per_unit
        step = -moment.arrow * self._magnified * trace.steps[row, self._pair] * to_pixels
        # The gradient has no length in these units, so its arrow shows only a direction.
        downhill = -trace.derivatives[row, self._pair] * trace.free[self._pair] * to_pixels
        downhill *= moment.tangent * _DOWNHILL_LENGTH / (np.hypot(*downhill) or 1)
        arrows: list[Mark] = [
            Arrow(
                np.array([tail, tail + downhill]), theme.derivative, 2, role="gradient", clip=box
            ),
            Arrow(np.array([tail, tail + step]), theme.step, role="step", clip=box),
        ]
        return arrows if row <= self._last_visible_step else []

    def _prepare_arrows(self) -> None:
        """An optimizer's short steps are magnified, and dropped once they would only flicker."""
        box, theme = self.axes.box, self.theme
        self._pixels_per_unit = np.array(
            [box.width / self.axes.x.span, -box.height / self.axes.y.span]
        )
        lengths = np.hypot(
            *(self.trace.steps[: self.runs[0].framed, self._pair] * self._pixels_per_unit).T
        )
        longest = np.quantile(lengths[:40], 0.8) if len(lengths) else 0
        self._magnified = round_down(float(np.clip(45 / (longest or 45), 1, 1000)), 1)
        self._last_visible_step = np.flatnonzero(lengths * self._magnified > 3).max(initial=0)
        if box.width > 90 and box.height > 40:
            step = "step" + f" × {self._magnified:g}" * (self._magnified > 1)
            key = [
                self.tag("−gradient", (box.right - 5, box.top + 11), theme.derivative, RIGHT),
                self.tag(step, (box.right - 5, box.top + 27), theme.step, RIGHT),
            ]
            self.static += clear_of(self.static, (replace(each, halo=None) for each in key))

    def _mark_minima(self, minima: Floats) -> None:
        box = self.axes.box
        minima = minima[box.holds(minima)]
        self.static += [
            Line(point + _CROSS, self.theme.ink, 1.5, role="minimum") for point in minima
        ]
        if not len(minima) or box.width < 80:
            return
        paths = np.vstack([trail.line(np.inf, None).points for trail in self._trails])
        paths = np.vstack([paths, (paths[1:] + paths[:-1]) / 2])
        point = minima[np.hypot(*(minima - paths[-1]).T).argmin()]
        candidates = [
            self.tag(
                "minimum", point + np.array([dx, dy]), self.theme.ink, LEFT if dx > 0 else RIGHT
            )
            for dy in (-11, 12)
            for dx in (9, -9)
        ]

        def cost(label: Label) -> float:
            return float(
                label.box.grown(4).holds(paths).sum() + 1000 * (~box.holds(label.box.corners)).sum()
            )

        best = min(candidates, key=cost).inside(box)
        best.halo = None
        self.static.append(best)


def _equalised(axes: Axes) -> Axes:
    unit = max(axes.x.span / axes.box.width, axes.y.span / axes.box.height)
    x = Scale.around([axes.x.middle], 0, unit * axes.box.width)
    return Axes(axes.box, x, Scale.around([axes.y.middle], 0, unit * axes.box.height))
