"""The path across the loss's contours."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import LEFT, RIGHT, Arrow, Label, Line, Mark
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.bands import bands
from gdviz.scene.parts.plane import Plane
from gdviz.scene.parts.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of
from gdviz.text import round_down

_CROSS = np.array([[-6, 0], [6, 0], [np.nan, np.nan], [0, -6], [0, 6]])
_CROSS_WIDTH = 1.5
_GRADIENT_LENGTH, _GRADIENT_WIDTH = 38, 2
_SHORTEST_PLAIN_STEP, _SHORTEST_MAGNIFIED_STEP, _GOOD_STEP_LENGTH = 9, 3, 45
_KEY_INSET, _KEY_LINES, _LEAST_FOR_KEY, _LEAST_FOR_TAG = 5, (11, 27), (90, 40), 80
_TAG_OFFSETS = np.array([[9, -11], [-9, -11], [9, 12], [-9, 12]])


class ContourPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        plane = Plane(context)
        self._pair = plane.pair
        self.axes = self.make_axes(*plane.scales(0.1))
        if context.options.equal_axes and not context.view:
            # Twice, because new ticks can change the room that is left.
            once = _equalised(self.axes)
            self.axes = _equalised(self.cell.axes(once.x, once.y))
        self._trails = []
        for run in self.runs:
            points, times = run.path(*plane.pair)
            self._trails.append(Trail(self.axes.at(*points.T), times, run.colour, self.axes.box))
        x_name, y_name = (self.axis_name(self.trace.parameters[n]) for n in plane.pair)
        self.static = [
            self.cell.heading(self.words.plural("contour.heading", len(self.runs))),
            *self.cell.note(*plane.remarks(self.words("contour.note", loss=self.loss_name))),
            *bands(plane, self.axes, self.theme),
            *self.cell.rulers(self.axes, (x_name, y_name), grid=False),
            *self._minima(self.axes.at(*plane.minima.T)),
        ]
        self._magnified = {
            run: self._magnification(run)
            for run in context.annotated
            if not run.trace.settings.is_plain
        }
        for factor, _ in self._magnified.values():
            self.static += clear_of(self.static, self._key(factor))

    def dynamic(self, moment: Moment) -> list[Mark]:
        paths: list[Mark] = []
        dots: list[Mark] = []
        pairs = zip(self.runs, self._trails, strict=True)
        # The longest path goes underneath.
        for run, trail in sorted(pairs, key=lambda pair: -pair[1].length):
            head = self._at(run.position(moment))
            paths += trail.marks(moment.time, head if moment.time < run.rows_in_view + 1 else None)
            dots.append(self.dot(run, head, self.axes.box))
        arrows = [arrow for run in self.context.annotated for arrow in self._arrows(run, moment)]
        return [*paths, *arrows, *dots]

    def _at(self, values: Floats) -> Floats:
        return self.axes.at(*values[self._pair])

    def _in_pixels(self, changes: Floats) -> Floats:
        box, x, y = self.axes.box, self.axes.x, self.axes.y
        per_unit = np.array([box.width / x.span, -box.height / y.span])
        return np.asarray(changes[..., self._pair] * per_unit)

    def _arrows(self, run: Run, moment: Moment) -> list[Mark]:
        if run.is_over(moment) or run.row(moment) >= run.rows_in_view:
            return []
        if run in self._magnified:
            return self._gradient_and_step(run, moment)
        row, turn = run.row(moment), run.turn(moment)
        tail, tip = (self._at(run.before_turn(row, each)) for each in (turn, turn + 1))
        if not np.hypot(*(tip - tail)) > _SHORTEST_PLAIN_STEP:
            return []
        step = np.array([tail, tail + moment.arrow * (tip - tail)])
        return [Arrow(step, self.theme.step, role="step", clip=self.axes.box)]

    def _gradient_and_step(self, run: Run, moment: Moment) -> list[Mark]:
        """Two arrows, for an optimizer whose step does not simply follow the gradient."""
        trace, theme, box, row = run.trace, self.theme, self.axes.box, run.row(moment)
        factor, last_visible_row = self._magnified[run]
        if row > last_visible_row:
            return []
        tail = self._at(trace.values[row])
        step = self._in_pixels(-moment.arrow * factor * trace.steps[row])
        # The gradient has no length in these units, so its arrow shows only a direction.
        downhill = self._in_pixels(np.where(trace.free, -trace.derivatives[row], 0))
        downhill *= moment.tangent * _GRADIENT_LENGTH / (np.hypot(*downhill) or 1)
        gradient = np.array([tail, tail + downhill])
        return [
            Arrow(gradient, theme.derivative, _GRADIENT_WIDTH, role="gradient", clip=box),
            Arrow(np.array([tail, tail + step]), theme.step, role="step", clip=box),
        ]

    def _magnification(self, run: Run) -> tuple[float, int]:
        """A round factor for short steps, and the last row before they would only flicker."""
        lengths = np.hypot(*self._in_pixels(run.trace.steps[: run.rows_in_view]).T)
        early = np.quantile(lengths[:40], 0.8) if len(lengths) else 0
        factor = round_down(float(np.clip(_GOOD_STEP_LENGTH / early, 1, 1000)), 1) if early else 1
        return factor, np.flatnonzero(lengths * factor > _SHORTEST_MAGNIFIED_STEP).max(initial=0)

    def _key(self, factor: float) -> list[Label]:
        box, words, theme = self.axes.box, self.words, self.theme
        if box.width <= _LEAST_FOR_KEY[0] or box.height <= _LEAST_FOR_KEY[1]:
            return []
        step = (
            words("tag.magnified-step", factor=f"{factor:g}") if factor > 1 else words("tag.step")
        )
        entries = (words("tag.gradient"), theme.derivative), (step, theme.step)
        return [
            self._bare_tag(text, np.array([box.right - _KEY_INSET, box.top + down]), colour, RIGHT)
            for (text, colour), down in zip(entries, _KEY_LINES, strict=True)
        ]

    def _bare_tag(self, text: str, place: Floats, colour: str, align: float) -> Label:
        """A halo in the page's colour would show as a blot on the contours' fill."""
        return replace(self.cell.tag(text, place, colour, align), halo=None)

    def _minima(self, minima: Floats) -> list[Mark]:
        """A cross on each, and a name by the one that the run ends nearest, clear of the paths."""
        box, ink = self.axes.box, self.theme.ink
        minima = minima[box.holds(minima)]
        crosses: list[Mark] = [
            Line(each + _CROSS, ink, _CROSS_WIDTH, role="minimum") for each in minima
        ]
        if not len(minima) or box.width < _LEAST_FOR_TAG:
            return crosses
        paths = np.vstack([trail.line(np.inf, None).points for trail in self._trails])
        paths = np.vstack([paths, (paths[1:] + paths[:-1]) / 2])
        point = minima[np.hypot(*(minima - paths[-1]).T).argmin()]
        candidates = [
            self._bare_tag(
                self.words("tag.minimum"), point + offset, ink, LEFT if offset[0] > 0 else RIGHT
            )
            for offset in _TAG_OFFSETS
        ]

        def cost(label: Label) -> tuple[int, int]:
            corners_outside = (~box.holds(label.box.corners)).sum()
            return corners_outside, label.box.grown(4).holds(paths).sum()

        return [*crosses, min(candidates, key=cost).inside(box)]


def _equalised(axes: Axes) -> Axes:
    unit = max(axes.x.span / axes.box.width, axes.y.span / axes.box.height)
    x = Scale.around([axes.x.middle], 0, unit * axes.box.width)
    return Axes(axes.box, x, Scale.around([axes.y.middle], 0, unit * axes.box.height))
