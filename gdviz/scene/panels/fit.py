"""One feature: the samples, the model's curve through them, and the residuals."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems import Logistic, Network
from gdviz.scene.axes import Axes
from gdviz.scene.labels import LEFT, RIGHT, Label
from gdviz.scene.marks import Dots, Line, Mark
from gdviz.scene.panels.camera import CameraMove
from gdviz.scene.panels.framing import Framing
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.panels.samples import SamplesPanel
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, Ticks
from gdviz.scene.timeline import Moment

_TITLES = {
    "linear": "line",
    "polynomial": "curve",
    "logistic": "sigmoid",
    "network": "network's curve",
}
_PROBABILITIES = Ticks([0, 0.5, 1], ["0", "0.5", "1"])


class FitPanel(SamplesPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, most_rows=1500)
        model = self.trace.settings.model
        self.x = self.data.x[:, 0]
        self._bars = self.spread_over(self.x)
        x = self._x_scale()
        self._along = x.spread(2 if model == "linear" else 90)[:, None]
        seen = x.spread(2) if model == "linear" else np.linspace(self.x.min(), self.x.max(), 12)
        self._framing = Framing(self.runs, context.timeline, seen[:, None])
        plot = self.cell.plot(*map(self.cell.y_ticks, self._framing.views))
        self.axes = Axes(plot, x, self._framing.views[0])
        """Those of the first frame."""
        self.static = [
            self.cell.heading(f"The {_TITLES[model]}" + "s" * context.is_race),
            *self.caption(
                "thin curves are the hidden units" if model == "network" else self.residual_words()
            ),
        ]
        self._backdrop = lru_cache(maxsize=2)(self._backdrop_for)

    def camera(self, moment: Moment) -> CameraMove:
        return self._framing.schedule.move(moment)

    def axes_at(self, moment: Moment) -> Axes:
        return replace(self.axes, y=self._framing.scale(self.camera(moment)))

    def cached(self, moment: Moment) -> list[Mark]:
        return self._backdrop(self.axes_at(moment))

    def dynamic(self, moment: Moment) -> list[Mark]:
        axes = self.axes_at(moment)
        if not self.context.is_race:
            return self.marks_for(self.runs[0].position(moment), self.batch(moment), axes)
        # A line that has long since flown off would only flash across the others.
        near = (run for run in self.runs if run.row(moment) < run.framed + 4)
        return [self._curve(axes, run, run.position(moment)) for run in near]

    def marks_for(
        self, values: Floats, batch: Indices | None = None, axes: Axes | None = None
    ) -> list[Mark]:
        run, axes = self.runs[0], axes or self.axes
        rows, box = self._bars if batch is None else batch, axes.box
        samples = axes.at(self.x[rows], self.data.y[rows])
        predictions = axes.at(self.x[rows], run.predict(values, self.data.x[rows]))
        curve = self._curve(axes, run, values)
        marks = [
            *self._hidden_units(axes, values),
            self.residuals(samples, predictions, box),
            curve,
        ]
        marks += (
            [Dots(samples, self.theme.ink, self.radius)]
            if batch is None
            else self.rings(samples, box)
        )
        heights = curve.points[:, 1]
        if heights.min() > box.bottom or heights.max() < box.top:
            y = box.top + 10 if heights.max() < box.top else box.bottom - 10
            marks.append(
                self.tag("off the chart", (box.centre[0], y), run.colour).within(box.width)
            )
        return marks

    def _curve(self, axes: Axes, run: Run, values: Floats) -> Line:
        along = (
            self._along
            if run.trace.settings.model == self.trace.settings.model
            else axes.x.spread(90)[:, None]
        )
        points = axes.at(along[:, 0], run.predict(values, along))
        return Line(
            points, run.colour, 2.2 if self.context.is_race else 3, role="model", clip=axes.box
        )

    def _hidden_units(self, axes: Axes, values: Floats) -> list[Mark]:
        network = self.trace.problem
        if not isinstance(network, Network):
            return []
        colour = self.theme.faint(self.theme.model, 0.55)
        return [
            Line(axes.at(self._along[:, 0], y), colour, 1.3, role="unit", clip=axes.box)
            for y in network.contributions(values, self._along) + network.y_shift
        ]

    def _x_scale(self) -> Scale:
        low, high = self.x.min(), self.x.max()
        # The intercept is where the line meets x = 0, so that is shown if it is close.
        if 0 < low < 0.3 * high and not self.data.dates and len(self.trace.parameters) == 2:
            return Scale(0, high * 1.08)
        scale = Scale.around([low, high], 0.06)
        return replace(scale, kind="date") if self.data.dates else scale

    def _backdrop_for(self, axes: Axes) -> list[Mark]:
        data = self.data
        ticks = (
            (axes.x_ticks(), _PROBABILITIES) if isinstance(self.trace.problem, Logistic) else None
        )
        y_name = f"P({data.target} = {data.classes[1]})" if data.classes else data.target
        samples = axes.at(self.x[self.shown], data.y[self.shown])
        return [
            *self.cell.rulers(axes, (data.features[0], y_name), ticks),
            Dots(samples, self.sample_colour, self.radius, role="samples"),
            *self._best_fit(axes, samples[:: len(samples) // 300 + 1]),
        ]

    def _best_fit(self, axes: Axes, samples: Floats) -> list[Mark]:
        run, minimum, box = self.runs[0], self.trace.minimum, axes.box
        if minimum is None or len({each.goal for each in self.runs}) > 1:
            return []
        line = Line(
            self._curve(axes, run, minimum).points,
            self.theme.muted,
            1.2,
            (4, 3),
            role="best fit",
            clip=box,
        )
        if axes.y != self._framing.views[-1] or self.context.is_race:
            return [line]
        # The name goes on the side that the line does not come from, away from the samples.
        along = axes.x.spread(22)[:, None]
        best = run.predict(minimum, along)
        side = -1 if run.predict(self.trace.values[0], along).mean() <= best.mean() else 1
        points, candidates = axes.at(along[:, 0], best), []
        for (x, y), (_, later) in pairwise(points[1:]):
            label = self.tag(
                "best fit",
                (x, y + 12 * side),
                self.theme.muted,
                RIGHT if (later - y) * side > 0 else LEFT,
            )
            if (
                box._replace(top=box.top + 18, bottom=box.bottom - 18)
                .holds(label.box.grown(2).corners)
                .all()
            ):
                candidates.append(replace(label, role="best fit"))

        def clearance(label: Label) -> float:
            gaps = np.abs(samples - label.box.centre)
            return float(np.hypot(*gaps.T).min() + 2 * min(gaps[:, 0].min(), 30))

        return [line, *sorted(candidates, key=clearance)[-1:]]
