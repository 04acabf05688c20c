"""Several features: each row's prediction against what was observed."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems import Logistic
from gdviz.scene.labels import RIGHT
from gdviz.scene.marks import Dots, Line, Mark
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.panels.samples import SamplesPanel
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, Ticks
from gdviz.scene.timeline import Moment


class PredictionsPanel(SamplesPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, most_rows=200)
        y, theme = self.data.y, self.theme
        self._across = y
        x, ticks = Scale.around(y), None
        if isinstance(self.trace.problem, Logistic):
            # Spread sideways, or all the rows with one label would share a line.
            self._across = y + np.random.RandomState(0).uniform(-0.3, 0.3, len(y))
            x, labels = Scale(-0.5, 1.5), [each[:12] for each in self.data.classes or "01"]
            ticks = Ticks([0, 1], labels), Ticks([0, 0.5, 1], ["0", "0.5", "1"])
            ideal = np.array([[-0.4, 0.4, np.nan, 0.6, 1.4], [0, 0, np.nan, 1, 1]])
            self.axes = self.cell.axes(x, Scale(-0.08, 1.08))
        else:
            ideal = np.array([x.spread(2), x.spread(2)])
            self.axes = self.cell.axes(x, self._y_scale(x))
        self._bars = self.spread_over(self._across)
        end = self.axes.at(*ideal[:, -1])
        self.static = [
            self.cell.heading("The predictions"),
            *self.caption(self.residual_words()),
            *self.cell.rulers(self.axes, (f"observed {self.data.target}", "predicted"), ticks),
            Line(self.axes.at(*ideal), theme.muted, 1.2, (4, 3), role="exact", clip=self.axes.box),
            self.tag("exact", end + np.array([-22, -12]), theme.muted, RIGHT).inside(self.axes.box),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        if self.context.is_race:
            return [self._dots(run, run.position(moment)) for run in self.runs]
        return self.marks_for(self.runs[0].position(moment), self.batch(moment))

    def marks_for(self, values: Floats, batch: Indices | None = None) -> list[Mark]:
        run, box = self.runs[0], self.axes.box
        rows = self._bars if batch is None else batch
        predicted = self._points(run, values, rows)
        residuals = self.residuals(
            self.axes.at(self._across[rows], self.data.y[rows]), predicted, box
        )
        return [
            residuals,
            self._dots(run, values),
            *([] if batch is None else self.rings(predicted, box)),
        ]

    def _dots(self, run: Run, values: Floats) -> Dots:
        points = self._points(run, values, self.shown)
        return Dots(points, run.colour, self.radius, role="model", clip=self.axes.box)

    def _points(self, run: Run, values: Floats, rows: Indices) -> Floats:
        return self.axes.at(self._across[rows], run.predict(values, self.data.x[rows]))

    def _y_scale(self, x: Scale) -> Scale:
        ends = [
            (run, values) for run in self.runs for values in (*run.landmarks[:4], run.landmarks[-1])
        ]
        heights = np.concatenate(
            [run.predict(values, self.data.x[self.shown]) for run, values in ends]
        )
        near = heights[np.abs(heights - x.middle) < 8 * x.span]
        return Scale.around(np.append(near, [x.low, x.high]), 0.05)
