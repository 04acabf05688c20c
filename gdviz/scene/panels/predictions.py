"""Several features: each row's prediction against what was observed."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import RIGHT, Dots, Mark
from gdviz.scene.panels.samples import PROBABILITY_SCALE, SamplesPanel
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.ticks import PROBABILITIES, Ticks
from gdviz.scene.timeline import Moment

_MOST_ROWS, _LONGEST_LABEL = 200, 12
_JITTER = 0.3
_EXACT_CHANCES = np.array([[-0.4, 0.4, np.nan, 0.6, 1.4], [0, 0, np.nan, 1, 1]])
_TAG_OFFSET = np.array([-22, -12])
_WILD = 8
"""A prediction further off than this many times the span of y is not worth showing."""


class PredictionsPanel(SamplesPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, _MOST_ROWS)
        y, words, ticks = self.data.y, self.words, None
        if self.trace.problem.predicts_probability:
            # Spread sideways, or all the rows with one label would stand in a line.
            self._across = y + np.random.RandomState(0).uniform(-_JITTER, _JITTER, len(y))
            labels = [each[:_LONGEST_LABEL] for each in self.data.classes or "01"]
            ticks, exact = (Ticks([0, 1], labels), PROBABILITIES), _EXACT_CHANCES
            self.axes = self.make_axes(Scale(-0.5, 1.5), PROBABILITY_SCALE)
        else:
            self._across, x = y, Scale.around(y)
            self.axes = self.make_axes(x, self._y_scale(x))
            exact = np.array([self.axes.x.spread(2), self.axes.x.spread(2)])
        self._bars = self.spread_over(self._across)
        line = self.guide(self.axes.at(*exact), "exact", self.axes.box)
        tag = self.cell.tag(words("tag.exact"), line.points[-1] + _TAG_OFFSET, line.colour, RIGHT)
        names = (
            words("predictions.observed", target=self.data.target),
            words("predictions.predicted"),
        )
        self.static = [
            self.cell.heading(words("predictions.heading")),
            *self.caption(self.residual_words()),
            *self.cell.rulers(self.axes, names, ticks),
            line,
            tag.inside(self.axes.box),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run in self.runs:
            if run in self.context.annotated:
                marks += self.marks_for(run, run.position(moment), self.batch(run, moment))
            else:
                marks.append(self._dots(run, run.position(moment)))
        return marks

    def marks_for(self, run: Run, values: Floats, batch: Indices | None = None) -> list[Mark]:
        """The predictions at any values, with their annotations."""
        rows, box = self._bars if batch is None else batch, self.axes.box
        observed = self.axes.at(self._across[rows], self.data.y[rows])
        predicted = self._points(run, values, rows)
        marks: list[Mark] = [self.residuals(observed, predicted, box), self._dots(run, values)]
        return marks if batch is None else marks + self.ringed(predicted, box)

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
        near = heights[np.abs(heights - x.middle) < _WILD * x.span]
        return Scale.around(np.append(near, [x.low, x.high]), 0.05)
