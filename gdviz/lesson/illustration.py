"""The picture beside one beat of a lesson, made from the panels' own marks."""

from dataclasses import replace

import numpy as np

from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.script import Visual
from gdviz.scene.axes import Axes, Cell
from gdviz.scene.geometry import Box, ease
from gdviz.scene.labels import signed
from gdviz.scene.marks import Dots, Drawing, Line, Mark, Shape
from gdviz.scene.page import GAP
from gdviz.scene.panels.fit import FitPanel
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.panels.predictions import PredictionsPanel
from gdviz.scene.panels.slice import Slice
from gdviz.scene.panels.slice_marks import SliceMarks
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.text import format_number

_TRIES = 9
SECONDS = {"sweep": 5.0, "tangent": 5.5, "step": 3.5, "derivative": 0.8}
"""How long a kind of visual moves for, where that is not the usual 1.5."""


class Illustration:
    def __init__(self, visual: Visual, context: PanelContext) -> None:
        """The stage's cell is the room for the whole illustration."""
        self._visual, self._theme, self._trace = visual, context.cell.theme, context.trace
        arithmetic = Arithmetic(context.trace)
        has_curve = visual.kind in ("sweep", "tangent", "derivative", "step")
        cells = [
            Cell(box, self._theme)
            for box in context.cell.box.grid(1 + has_curve, 1 + has_curve, GAP)
        ]
        kind = FitPanel if len(arithmetic.problem.data.features) == 1 else PredictionsPanel
        self._fit = kind(replace(context, cell=cells[0]))
        # The lesson has not found the best line yet, and the first beat has no residuals.
        untold = {"best fit", *["note"] * (visual.kind == "guess")}
        self._static = [
            mark
            for mark in self._fit.static + self._fit.cached(Moment(0))
            if mark.role not in untold
        ]
        if has_curve:
            self._cell = cells[1]
            self._cut = Slice(arithmetic.problem, visual.begin, visual.parameter)
            self._axes = self._curve_axes()
            names = self._fit.axis_name(visual.parameter), arithmetic.problem.loss_name
            self._static += [
                self._cell.heading(
                    f"{names[1]} against {self._trace.parameters[visual.parameter]}"
                ),
                *self._cell.rulers(self._axes, names),
            ]

    def at(self, progress: float) -> Drawing:
        visual = self._visual
        if visual.kind in ("sweep", "tangent"):
            return Drawing(self._static, [], self._exploring(progress))
        fraction = ease((progress - 0.6) / 0.4 if visual.kind == "step" else progress)
        marks = self._fit.marks_for(visual.begin + fraction * (visual.end - visual.begin))
        residuals = next(mark for mark in marks if mark.role == "residuals")
        if visual.kind == "guess":
            marks.remove(residuals)
        elif visual.kind == "squares":
            assert isinstance(residuals, Line)
            marks = self._squares(residuals, ease(progress)) + marks
        elif visual.kind != "residuals":
            marks += self._stepping(progress, fraction)
        return Drawing(self._static, [], marks)

    def _curve_axes(self) -> Axes:
        cut, visual = self._cut, self._visual
        landing = self._trace.values[visual.row + 1, visual.parameter]
        reach = float(self._trace.problem.typical_sizes()[visual.parameter])
        bottom = cut.bottom()
        if bottom is None:
            tries = cut.position + 6 * reach * np.linspace(-1, 1, 121)
            bottom = float(tries[cut.heights(tries).argmin()])
        half = max(abs(cut.position - bottom), abs(landing - bottom)) or reach
        self._bottom, self._ends = bottom, (bottom - half, bottom + half)
        x = Scale.around(self._ends, 0.13)
        heights = cut.heights(np.linspace(*self._ends, 21))
        low = 0 if heights.min() < 0.5 * heights.max() else heights.min()
        return self._cell.axes(
            x, Scale.around([low, heights.max() + 0.08 * (heights.max() - low)], 0.11)
        )

    def _moved_to(self, position: float) -> Slice:
        values = self._cut.values.copy()
        values[self._cut.parameter] = position
        return replace(self._cut, values=values)

    def _exploring(self, progress: float) -> list[Mark]:
        theme, cut, is_sweep = self._theme, self._cut, self._visual.kind == "sweep"
        first, last = self._ends if cut.position <= self._bottom else self._ends[::-1]
        # The tangent pauses at the bottom, where it is flat.
        fraction = (
            progress if is_sweep else (ease(progress / 0.4) + ease((progress - 0.6) / 0.4)) / 2
        )
        here = self._moved_to(first + fraction * (last - first))
        painter = SliceMarks(here, self._axes, theme)
        marks = self._fit.marks_for(here.values)
        if not is_sweep:
            flat = (
                abs(here.position - self._bottom) < 1e-9 * abs(last - first)
                and cut.bottom() is not None
            )
            words = signed(f"derivative {format_number(0 if flat else here.derivative, 3)}")
            marks += self._cell.note(words, colour=theme.derivative)
            return [*marks, painter.curve(theme.error), *painter.at_the_dot(theme.model, 1, 0)]
        tried = np.linspace(first, last, _TRIES)[: int(fraction * (_TRIES - 1) + 1e-9) + 1]
        points = self._axes.at(tried, cut.heights(tried))
        words = f"{cut.problem.loss_name} {format_number(here.heights([here.position])[0])}"
        return [
            *marks,
            *self._cell.note(words, colour=theme.error),
            painter.curve(
                theme.faint(theme.error, 0.6),
                (min(first, here.position), max(first, here.position)),
            ),
            Dots(points, theme.error, 4, role="tries", clip=self._axes.box),
            *painter.at_the_dot(theme.model, 0, 0),
        ]

    def _stepping(self, progress: float, moved: float) -> list[Mark]:
        visual, theme = self._visual, self._theme
        begin, end = self._trace.values[visual.row : visual.row + 2, visual.parameter]
        if visual.kind == "derivative":
            painter = SliceMarks(self._cut, self._axes, theme)
            return [painter.curve(theme.error), *painter.at_the_dot(theme.model, 1, 0)]
        cut = replace(self._moved_to(begin + moved * (end - begin)), step=(begin, end))
        painter = SliceMarks(cut, self._axes, theme)
        return [
            painter.curve(theme.error),
            *painter.at_the_dot(theme.model, 1 - ease(2 * moved), ease(progress / 0.3)),
        ]

    def _squares(self, residuals: Line, fraction: float) -> list[Mark]:
        box, marks = self._fit.axes.box, list[Mark]()
        for (x, top), (_, bottom), _ in residuals.points.reshape(-1, 3, 2):
            side = abs(bottom - top)
            far = x + fraction * side * (1 if x + side < box.right or x < box.centre[0] else -1)
            corners = Box(x, top, far, bottom).corners
            marks.append(Shape(corners, self._theme.error, role="square", clip=box, opacity=0.16))
            marks.append(Line(np.vstack([corners, corners[:1]]), self._theme.error, 1, clip=box))
        return marks
