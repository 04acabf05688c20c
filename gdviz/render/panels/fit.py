"""One feature: the samples, the model's curve through them, and the residuals."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems import Fit, Logistic, Network
from gdviz.render.labels import LEFT, RIGHT, Label, clear_of
from gdviz.render.marks import Dots, Line, Mark
from gdviz.render.panels.panel import Stage
from gdviz.render.panels.samples import SamplesPanel
from gdviz.render.run import Run
from gdviz.render.scales import Scale, Ticks
from gdviz.render.timeline import Moment

_TITLES = {
    "linear": "line",
    "polynomial": "curve",
    "logistic": "sigmoid",
    "network": "network's curve",
}


class FitPanel(SamplesPanel):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage, most_rows=1500)
        data, model = self.data, self.trace.settings.model
        self.x = data.x[:, 0]
        self._bars = self.spread_over(self.x)
        x = self._x_scale()
        self._along = x.spread(90)[:, None]
        self.axes = self.cell.axes(x, self._y_scale())
        ticks = None
        if isinstance(self.trace.problem, Logistic):
            ticks = self.axes.x_ticks(), Ticks([0, 0.5, 1], ["0", "0.5", "1"])
        y_name = f"P({data.target} = {data.classes[1]})" if data.classes else data.target
        is_network = model == "network"
        self.still = [
            self.cell.heading(f"The {_TITLES[model]}" + "s" * stage.is_race),
            *self.caption(
                "thin curves are the hidden units" if is_network else self.residual_words()
            ),
            *self.cell.rulers(self.axes, (data.features[0], y_name), ticks),
            Dots(self.samples(self.shown), self.sample_colour, self.radius, role="samples"),
        ]
        self.still += self._best_fit()

    def samples(self, rows: Indices) -> Floats:
        return self.axes.at(self.x[rows], self.data.y[rows])

    def predictions(self, run: Run, values: Floats, rows: Indices) -> Floats:
        return self.axes.at(self.x[rows], _predict(run, values, self.data.x[rows]))

    def curve(self, run: Run, values: Floats) -> Line:
        points = self.axes.at(self._along[:, 0], _predict(run, values, self._along))
        width = 2.2 if self.stage.is_race else 3
        return Line(points, run.colour, width, role="model", clip=self.axes.box)

    def moving(self, moment: Moment) -> list[Mark]:
        if self.stage.is_race:
            return [
                self.curve(run, run.position(moment)) for run in self.runs if _is_near(run, moment)
            ]
        return self.marks_for(self.runs[0].position(moment), self.batch(moment))

    def marks_for(self, values: Floats, batch: Indices | None = None) -> list[Mark]:
        run, frame = self.runs[0], self.axes.box
        rows = self._bars if batch is None else batch
        samples = self.samples(rows)
        points: list[Mark] = [Dots(samples, self.theme.ink, self.radius)]
        curve = self.curve(run, values)
        if not frame.holds(curve.points).any():
            gone = self.tag("off the chart", (frame.centre[0], frame.top + 10), run.colour)
            points += clear_of(self.still, [gone.within(frame.width)])
        return [
            *self._hidden_units(values),
            self.residuals(samples, self.predictions(run, values, rows), frame),
            curve,
            *(points if batch is None else self.rings(samples, frame)),
        ]

    def _hidden_units(self, values: Floats) -> list[Mark]:
        network = self.trace.problem
        if not isinstance(network, Network):
            return []
        colour = self.theme.faint(self.theme.model, 0.55)
        return [
            Line(self.axes.at(self._along[:, 0], y), colour, 1.3, role="unit", clip=self.axes.box)
            for y in network.contributions(values, self._along) + network.y_shift
        ]

    def _x_scale(self) -> Scale:
        low, high = self.x.min(), self.x.max()
        # The intercept is where the line meets x = 0, so that is shown if it is close.
        if 0 < low < 0.35 * high and not self.data.dates and len(self.trace.parameters) == 2:
            return Scale(0, high * 1.08)
        scale = Scale.around([low, high], 0.06)
        return replace(scale, kind="date") if self.data.dates else scale

    def _y_scale(self) -> Scale:
        if isinstance(self.trace.problem, Logistic):
            return Scale(-0.08, 1.08)
        y, rows = self.data.y, self.data.x[self.shown]
        span = float(np.ptp(y)) or abs(y[0]) or 1.0
        seen = []
        for run in self.runs:
            marks = run.landmarks
            for values in (*marks[:8], marks[-1]):
                seen.append(_predict(run, values, rows))
                if isinstance(network := run.trace.problem, Network):
                    seen.append(network.contributions(values, rows).ravel() + network.y_shift)
        # The first guess is shown if the samples can still be told apart.
        reach = (3.2 if self.trace.settings.model == "network" else 2.2) * span
        heights = np.concatenate(seen)
        near = heights[(heights > y.min() - reach) & (heights < y.max() + reach)]
        return Scale.around(np.append(near, [y.min(), y.max()]), 0.07)

    def _best_fit(self) -> list[Mark]:
        minimum, frame = self.trace.minimum, self.axes.box
        if (
            minimum is None
            or len({(r.trace.parameters, r.trace.settings.power) for r in self.runs}) > 1
        ):
            return []
        points = self.curve(self.runs[0], minimum).points
        samples = self.samples(self.shown[:300])
        # The name goes on the side that the line does not come from, away from the samples.
        start = self.curve(self.runs[0], self.trace.values[0]).points
        side = -1 if start[:, 1].mean() >= points[:, 1].mean() else 1
        candidates = []
        for (x, y), (_, later) in zip(points[4:-4:4], points[8::4], strict=False):
            align = RIGHT if (later - y) * side > 0 else LEFT
            label = self.tag("best fit", (x, y + 12 * side), self.theme.muted, align)
            if frame.grown(-2).holds(label.box.corners).all():
                candidates.append(replace(label, role="best fit"))

        def clearance(label: Label) -> float:
            gaps = np.abs(samples - label.box.centre)
            return float(np.hypot(*gaps.T).min() + 2 * min(gaps[:, 0].min(), 30))

        line = Line(points, self.theme.muted, 1.2, (4, 3), role="best fit", clip=frame)
        return [line, *sorted(candidates, key=clearance)[-1:]]


def _predict(run: Run, values: Floats, x: Floats) -> Floats:
    assert isinstance(run.trace.problem, Fit)
    return run.trace.problem.predict(values, x)


def _is_near(run: Run, moment: Moment) -> bool:
    """A line that has long since flown off would only flash across the others."""
    return run.row(moment) < run.framed + 6
