"""Several features: each row's prediction against what was observed."""

from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Mark
from gdviz.scene.panels.model import ModelPanel
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.ticks import Ticks, probabilities
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_MOST_ROWS, _ALL_RESIDUALS, _LONGEST_LABEL = 200, 40, 12
_JITTER = 0.3
_EXACT_CHANCES = np.array([[-0.4, 0.4, np.nan, 0.6, 1.4], [0, 0, np.nan, 1, 1]])


class PredictionsPanel(ModelPanel):
    def __init__(self, context: PanelContext, also: Sequence[Floats] = ()) -> None:
        """The predictions are kept in view at the values in `also`, as well as along the run."""
        super().__init__(context, _MOST_ROWS)
        y, words, ticks = self.data.y, self.words, None
        self.probes = self.data.x[self.shown]
        every = self.with_held_out(lambda data: data.y)
        x = Scale.around(every)
        if self.trace.problem.predicts_probability:
            # Spread sideways, or all the rows with one label would stand in a line.
            every = every + np.random.RandomState(0).uniform(-_JITTER, _JITTER, len(every))
            labels = [each[:_LONGEST_LABEL] for each in self.data.classes or "01"]
            x, ticks = Scale(-0.5, 1.5), (Ticks([0, 1], labels), probabilities(self.words))
        self._across, self._held_across = np.split(every, [len(y)])
        self.axes = self.make_axes(x, self.y_scale(also))
        self.bars = self.rows_with_bars(self._across, _ALL_RESIDUALS)
        keys = "predictions.observed", "predictions.predicted"
        x_name, y_name = (words(key, target=self.data.target) for key in keys)
        self.static = [
            *self._titles(),
            *self.cell.rulers(self.axes, self.context.data_axes(x_name, y_name), ticks),
            *self.backdrop(self.axes),
        ]
        if not also:
            self.plan_close_up()
        self._tag = self._name_the_line()

    def marks(self, moment: Moment) -> list[Mark]:
        marks = super().marks(moment)
        return [*marks, *clear_of(marks, self._tag)]

    def backdrop(self, axes: Axes) -> list[Mark]:
        return [self.guide(self._exact(axes), "exact", axes.box)]

    def model(self, run: Run, values: Floats, axes: Axes) -> list[Mark]:
        points = self._points(run, values, self.shown, axes)
        marks: list[Mark] = [Dots(points, run.colour, self.radius, role="model", clip=axes.box)]
        if self.held_out:
            points = axes.at(self._held_across, run.predict(values, self.held_out.x))
            marks.append(
                self.diamonds(
                    points, self.theme.ink if len(self.runs) == 1 else run.colour, axes.box
                )
            )
        return marks

    def residual_ends(self, run: Run, values: Floats, rows: Indices, axes: Axes) -> Floats:
        observed = axes.at(self._across[rows], self.data.y[rows])
        return np.array([observed, self._points(run, values, rows, axes)])

    def annotated(self, run: Run, values: Floats, batch: Indices | None, axes: Axes) -> list[Mark]:
        rows, box = self.bars if batch is None else batch, axes.box
        observed, predicted = self.residual_ends(run, values, rows, axes)
        rings = [] if batch is None else [self.rings(predicted, box)]
        ringed = [] if batch is None else [Dots(predicted, run.colour, self.radius, clip=box)]
        bars = self.residuals(observed, predicted, box)
        return [bars, *rings, *self.model(run, values, axes), *ringed]

    def _points(self, run: Run, values: Floats, rows: Indices, axes: Axes) -> Floats:
        return axes.at(self._across[rows], run.predict(values, self.data.x[rows]))

    def _exact(self, axes: Axes) -> Floats:
        if self.trace.problem.predicts_probability:
            return axes.at(*_EXACT_CHANCES)
        return axes.at(axes.x.spread(2), axes.x.spread(2))

    def _titles(self) -> list[Mark]:
        words, has_all = self.words, len(self.bars) == len(self.shown)
        key = "predictions.residuals" if has_all else "samples.some-residuals"
        asides = [words("samples.batch" if self.trace.has_batches else key)]
        heading = self.cell.heading(
            words("predictions.heading"),
            *asides if self.context.annotated else (),
            colour=self.theme.error,
        )
        return heading + self.cell.note(self.rows_left_out or words("predictions.note"))

    def _name_the_line(self) -> list[Label]:
        run, axes, line = self.runs[0], self.axes, self._exact(self.axes)
        dots = self._points(run, run.values_in_view[-1], self.shown, axes)
        places = line[-1] + np.outer(np.linspace(0.02, 0.9, 12), line[-2] - line[-1])
        # Where the samples are squashed, any fit at all would seem to be perfect.
        text = self.words("tag.observed" if self._close_up else "tag.exact")
        names = (self.cell.tag(text, at, self.theme.muted) for at in places)
        sides = "above left", "above", "below right"
        candidates = [each for tag in names for each in beside(tag, 5, sides)]
        ink = np.vstack([ink_of(line, within=axes.box), dots])
        tags = self.held_out_key(axes.box, ink, self.covered)
        return tags + clearest(candidates, axes.box, ink, self.covered + [e.box for e in tags])
