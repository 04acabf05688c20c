"""One feature: the samples, the model's curve through them, and the residuals."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import LEFT, RIGHT, Dots, Label, Line, Mark
from gdviz.scene.panels.samples import PROBABILITY_SCALE, SamplesPanel
from gdviz.scene.parts.camera import CameraMove
from gdviz.scene.parts.fit_view import FitView
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.ticks import PROBABILITIES
from gdviz.scene.timeline import Moment

_MOST_ROWS, _CURVE_POINTS = 1500, 90
_UNIT_WIDTH = 1.3
_LINGERS = 4
"""Iterations that a diverged line stays after leaving. Later it would only flash across others."""
_TAG_OFFSET, _TAG_MARGIN = 12, 18


class FitPanel(SamplesPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, _MOST_ROWS)
        problem = self.trace.problem
        self.x = self.data.x[:, 0]
        self._bars = self.spread_over(self.x)
        x, y = context.view or (self._x_scale(), None)
        if y is None and problem.predicts_probability:
            y = PROBABILITY_SCALE
        # A curve may shoot off beyond the samples, so it is kept in view only among them.
        seen = x.spread(2) if problem.is_straight else np.linspace(self.x.min(), self.x.max(), 12)
        self._view = FitView(context, seen[:, None], y)
        plot = self.cell.plot(*map(self.cell.y_ticks, self._view.views))
        self.axes = Axes(plot, x, self._view.views[0])
        """Those of the first frame."""
        self.static = [
            self.cell.heading(
                self.words.plural(f"fit.heading.{problem.model_key}", len(self.runs))
            ),
            *self.caption(
                self.words("fit.units") if problem.hidden_layer else self.residual_words()
            ),
        ]
        self._backdrop = lru_cache(maxsize=2)(self._backdrop_for)

    def camera(self, moment: Moment) -> CameraMove:
        return self._view.schedule.move(moment)

    def axes_at(self, moment: Moment) -> Axes:
        return replace(self.axes, y=self._view.scale(self.camera(moment)))

    def cached(self, moment: Moment) -> list[Mark]:
        return self._backdrop(self.axes_at(moment))

    def dynamic(self, moment: Moment) -> list[Mark]:
        axes = self.axes_at(moment)
        marks: list[Mark] = []
        for run in self.runs:
            if run in self.context.annotated:
                marks += self.marks_for(run, run.position(moment), self.batch(run, moment), axes)
            elif run.row(moment) < run.rows_in_view + _LINGERS:
                marks.append(self._curve(axes, run, run.position(moment)))
        return marks

    def marks_for(
        self, run: Run, values: Floats, batch: Indices | None = None, axes: Axes | None = None
    ) -> list[Mark]:
        """The model at any values, with its annotations."""
        axes = axes or self.axes
        rows, box = self._bars if batch is None else batch, axes.box
        samples = axes.at(self.x[rows], self.data.y[rows])
        predictions = axes.at(self.x[rows], run.predict(values, self.data.x[rows]))
        curve = self._curve(axes, run, values)
        marks = [
            *self._hidden_units(axes, run, values),
            self.residuals(samples, predictions, box),
            curve,
        ]
        if batch is None:
            marks.append(Dots(samples, self.theme.ink, self.radius))
        else:
            marks += self.ringed(samples, box)
        heights = curve.points[:, 1]
        is_above, is_below = heights.max() < box.top, heights.min() > box.bottom
        if is_above or is_below:
            marks.append(
                self.cell.banner(self.words("tag.off-chart"), box, run.colour, at_top=is_above)
            )
        return marks

    def _curve(self, axes: Axes, run: Run, values: Floats) -> Line:
        are_straight = run.trace.problem.is_straight and self.trace.problem.is_straight
        x = axes.x.spread(2 if are_straight else _CURVE_POINTS)
        points = axes.at(x, run.predict(values, x[:, None]))
        return Line(points, run.colour, run.style.model_width, role="model", clip=axes.box)

    def _hidden_units(self, axes: Axes, run: Run, values: Floats) -> list[Mark]:
        if not run.trace.problem.hidden_layer:
            return []
        x, colour = axes.x.spread(_CURVE_POINTS), self.theme.faint(run.colour, 0.55)
        return [
            Line(axes.at(x, y), colour, _UNIT_WIDTH, role="unit", clip=axes.box)
            for y in run.trace.problem.unit_curves(values, x[:, None])
        ]

    def _x_scale(self) -> Scale:
        low, high = self.x.min(), self.x.max()
        # The intercept is where the line meets x = 0, so that is shown if it is close.
        if 0 < low < 0.3 * high and not self.data.dates and len(self.trace.parameters) == 2:
            return Scale(0, high * 1.08)
        scale = Scale.around([low, high], 0.06)
        return replace(scale, kind="date") if self.data.dates else scale

    def _backdrop_for(self, axes: Axes) -> list[Mark]:
        data, ticks, y_name = self.data, None, self.data.target
        if self.trace.problem.predicts_probability:
            ticks = self.cell.x_ticks(axes), PROBABILITIES
        if self.trace.problem.predicts_probability and data.classes:
            y_name = self.words("equation.probability", target=data.target, label=data.classes[1])
        samples = axes.at(self.x[self.shown], data.y[self.shown])
        return [
            *self.cell.rulers(axes, (data.features[0], y_name), ticks),
            Dots(samples, self.sample_colour, self.radius, role="samples"),
            *self._best_fit(axes, samples),
        ]

    def _best_fit(self, axes: Axes, samples: Floats) -> list[Mark]:
        run, minimum = self.runs[0], self.trace.minimum
        if minimum is None or len({each.goal for each in self.runs}) > 1:
            return []
        line = self.guide(self._curve(axes, run, minimum).points, "best fit", axes.box)
        if run not in self.context.annotated or axes.y != self._view.views[-1]:
            return [line]
        some_samples = samples[:: len(samples) // 300 + 1]

        def clearance(label: Label) -> float:
            """From the nearest sample, and from the residual that may hang above or below one."""
            gaps = np.abs(some_samples - label.box.centre)
            return float(np.hypot(*gaps.T).min() + 2 * min(gaps[:, 0].min(), 30))

        return [line, *sorted(self._best_fit_tags(axes, minimum), key=clearance)[-1:]]

    def _best_fit_tags(self, axes: Axes, minimum: Floats) -> list[Label]:
        """Places for its name, on the side that the model does not come from."""
        run, box, x = self.runs[0], axes.box, axes.x.spread(22)
        best, first = (
            run.predict(values, x[:, None]) for values in (minimum, self.trace.values[0])
        )
        side = -1 if first.mean() <= best.mean() else 1
        room = box._replace(top=box.top + _TAG_MARGIN, bottom=box.bottom - _TAG_MARGIN)
        tags = []
        for (across, down), (_, later) in pairwise(axes.at(x, best)[1:]):
            align = RIGHT if (later - down) * side > 0 else LEFT
            place = across, down + _TAG_OFFSET * side
            tag = self.cell.tag(self.words("tag.best-fit"), place, self.theme.muted, align)
            if room.holds(tag.box.grown(2).corners).all():
                tags.append(replace(tag, role="best fit"))
        return tags
