"""The picture on one slide of a lesson, made from the panels' own marks."""

from dataclasses import replace

import numpy as np

from gdviz.lesson.script import Visual
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box, ease
from gdviz.scene.marks import Dots, Drawing, Line, Mark, Shape
from gdviz.scene.panels.fit import FitPanel
from gdviz.scene.panels.predictions import PredictionsPanel
from gdviz.scene.parts.slice import Slice
from gdviz.scene.parts.slice_marks import SliceMarks
from gdviz.scene.scales import Scale
from gdviz.scene.sizes import GAP
from gdviz.scene.timeline import Moment
from gdviz.text import format_number, with_minus_signs

_TRIES, _TRY_RADIUS, _SQUARE_OPACITY = 9, 4, 0.16
_SECONDS, _USUAL_SECONDS = {"sweep": 5.0, "tangent": 5.5, "step": 3.5, "derivative": 0.8}, 1.5
_ARROW_ENDS, _MOVE_BEGINS = 0.3, 0.6
"""Fractions of a step's time."""


def moving_seconds(visual: Visual) -> float:
    return _SECONDS.get(visual.kind, _USUAL_SECONDS)


class Illustration:
    def __init__(self, visual: Visual, context: PanelContext) -> None:
        """The context's cell is the room for the whole illustration."""
        self._visual, self._run, self._trace = visual, context.runs[0], context.trace
        self._theme, self._words = context.cell.theme, context.cell.words
        has_curve = visual.kind in ("sweep", "tangent", "derivative", "step")
        count = 2 if has_curve else 1
        cells = [replace(context.cell, box=box) for box in context.cell.box.grid(count, count, GAP)]
        assert self._trace.data is not None
        panel = FitPanel if len(self._trace.data.features) == 1 else PredictionsPanel
        self._fit = panel(replace(context, cell=cells[0]))
        # The lesson has not found the best line yet, and the first slide has no residuals to note.
        untold = ("best fit", "note") if visual.kind == "guess" else ("best fit",)
        backdrop = self._fit.static + self._fit.cached(Moment(0))
        self._static = [mark for mark in backdrop if mark.role not in untold]
        if has_curve:
            self._cell = cells[1]
            self._cut = Slice(self._trace.problem, visual.begin, visual.parameter)
            self._axes = self._curve_axes()
            name, loss = self._trace.parameters[visual.parameter], self._fit.loss_name
            self._static += [
                self._cell.heading(self._words("parabola.heading", loss=loss, parameter=name)),
                *self._cell.rulers(self._axes, (self._fit.axis_name(name), loss)),
            ]

    def at(self, progress: float) -> Drawing:
        visual = self._visual
        if visual.kind in ("sweep", "tangent"):
            return Drawing(self._static, [], self._exploring(progress))
        fraction = ease(
            (progress - _MOVE_BEGINS) / (1 - _MOVE_BEGINS) if visual.kind == "step" else progress
        )
        marks = self._fit.marks_for(
            self._run, visual.begin + fraction * (visual.end - visual.begin)
        )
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
        drawn = SliceMarks(here, self._axes, self._cell)
        marks = self._fit.marks_for(self._run, here.values)
        if not is_sweep:
            flat = (
                abs(here.position - self._bottom) < 1e-9 * abs(last - first)
                and cut.bottom() is not None
            )
            slope = format_number(0 if flat else here.derivative, 3)
            words = with_minus_signs(self._words("slide.tangent-note", value=slope))
            marks += self._cell.note(words, colour=theme.derivative)
            return [*marks, drawn.curve(theme.error), *drawn.at_the_dot(theme.model, 1, 0)]
        tried = np.linspace(first, last, _TRIES)[: int(fraction * (_TRIES - 1) + 1e-9) + 1]
        points = self._axes.at(tried, cut.heights(tried))
        words = f"{self._fit.loss_name} {format_number(here.heights([here.position])[0])}"
        return [
            *marks,
            *self._cell.note(words, colour=theme.error),
            drawn.curve(
                theme.faint(theme.error, 0.6),
                (min(first, here.position), max(first, here.position)),
            ),
            Dots(points, theme.error, _TRY_RADIUS, role="tries", clip=self._axes.box),
            *drawn.at_the_dot(theme.model, 0, 0),
        ]

    def _stepping(self, progress: float, moved: float) -> list[Mark]:
        visual, theme = self._visual, self._theme
        begin, end = self._trace.values[visual.row : visual.row + 2, visual.parameter]
        if visual.kind == "derivative":
            drawn = SliceMarks(self._cut, self._axes, self._cell)
            return [drawn.curve(theme.error), *drawn.at_the_dot(theme.model, 1, 0)]
        cut = replace(self._moved_to(begin + moved * (end - begin)), step=(begin, end))
        drawn = SliceMarks(cut, self._axes, self._cell)
        return [
            drawn.curve(theme.error),
            *drawn.at_the_dot(theme.model, 1 - ease(2 * moved), ease(progress / _ARROW_ENDS)),
        ]

    def _squares(self, residuals: Line, fraction: float) -> list[Mark]:
        box, marks = self._fit.axes.box, list[Mark]()
        for (x, top), (_, bottom), _ in residuals.points.reshape(-1, 3, 2):
            side = abs(bottom - top)
            far = x + fraction * side * (1 if x + side < box.right or x < box.centre[0] else -1)
            corners = Box(x, top, far, bottom).corners
            marks.append(
                Shape(corners, self._theme.error, role="square", clip=box, opacity=_SQUARE_OPACITY)
            )
            marks.append(Line(np.vstack([corners, corners[:1]]), self._theme.error, 1, clip=box))
        return marks
