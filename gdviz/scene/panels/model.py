"""What the panels that have the target up their side have in common: the view and the residuals."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Line, Mark, segments
from gdviz.scene.pacing import rows_to_measure
from gdviz.scene.panels.samples import SamplesPanel
from gdviz.scene.parts.inset import Inset, PlannedInset
from gdviz.scene.placement import NO_INK
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

PROBABILITY_SCALE = Scale(-0.08, 1.08)
_SOME_RESIDUALS = 14
_BAR_BY_COUNT = {10: (sizes.CURVE_WIDTH, 1), 40: (1.5, 0.85), 150: (1, 0.6), np.inf: (1.4, 0.85)}
"""Its width and how much of its colour it keeps, up to each number of samples."""
_MARGIN, _LEEWAY = 0.07, 0.5
"""How far an overshoot is kept in view, as a fraction of all that is in the first frame."""
_SQUASHED, _INSET_FRACTIONS = 0.22, (0.96, 0.66)
"""Samples that take less of the plot's height get an inset."""
_LINGERS = 3
"""Iterations that a diverged model stays among others. Later it would only flash across them."""


class ModelPanel(SamplesPanel):
    axes: Axes
    probes: Floats
    """The rows of features at which the model is kept in view and followed."""
    bars: Indices
    """The rows whose residuals are drawn."""
    _close_up: PlannedInset[list[Mark]] | None = None

    @abstractmethod
    def backdrop(self, axes: Axes) -> list[Mark]:
        """What never moves on these axes."""

    @abstractmethod
    def model(self, run: Run, values: Floats, axes: Axes) -> list[Mark]: ...

    @abstractmethod
    def residual_ends(self, run: Run, values: Floats, rows: Indices, axes: Axes) -> Floats:
        """Where these rows were observed, and where they are predicted."""

    def equation(self, values: Floats) -> list[Mark]:
        return []

    @abstractmethod
    def annotated(self, run: Run, values: Floats, batch: Indices | None, axes: Axes) -> list[Mark]:
        """The model at any values, with its residuals."""

    def marks(self, moment: Moment) -> list[Mark]:
        marks = self._on(self.axes, moment)
        if self._close_up and moment.time >= self._close_up.first:
            _, inset, backdrop = self._close_up
            marks += inset.holding(backdrop + self._on(inset.axes, moment))
        return marks

    def places(self, run: Run, rows: Indices) -> Floats:
        heights = self._heights(run, rows)
        views = [self.axes, self._close_up.inset.axes] if self._close_up else [self.axes]
        return np.hstack([axes.box.clamp(axes.at(axes.x.middle, heights)) for axes in views])

    @property
    def covered(self) -> list[Box]:
        """By the inset, where no name may go."""
        return [self._close_up.inset.card] if self._close_up else []

    def y_scale(self, also: Sequence[Floats] = ()) -> Scale:
        """Holds the samples, each first guess, and the model at the values in `also`."""
        if self.trace.problem.predicts_probability:
            return PROBABILITY_SCALE
        runs = self.context.framed
        guesses = [run.predict(run.trace.values[0], self.probes) for run in runs]
        guesses += [runs[0].predict(values, self.probes) for values in also]
        first = Scale.around(np.concatenate([self.with_held_out(lambda data: data.y), *guesses]), 0)
        later = [self._heights(run, rows_to_measure(0, run.rows_in_view - 1)[::3]) for run in runs]
        later += [self._heights(run, np.arange(min(4, run.rows_in_view))) for run in runs]
        # An overshoot may leave the plot; it must not squash everything else.
        is_squashed = np.ptp(self.data.y) < _SQUASHED * first.span
        reach = Scale.around([first.low, first.high], 0 if is_squashed else _LEEWAY)
        heights = np.nan_to_num(np.vstack(later), nan=first.low).clip(reach.low, reach.high)
        return Scale.around(np.append(heights, [first.low, first.high]), _MARGIN)

    def plan_close_up(self) -> None:
        """For samples that a far-off first guess squashes, from when the model gets to them."""
        y, axes = Scale.around(self.data.y, 0.15), self.axes
        if not np.ptp(self.data.y) or y.span > _SQUASHED * axes.y.span or self.context.view:
            return
        arrivals = []
        for run in self.runs:
            rows = rows_to_measure(0, run.rows_in_view - 1)
            gaps = np.abs(self._heights(run, rows).mean(axis=1) - y.middle)
            arrivals += rows[gaps < y.span][:1].tolist()
        inset = Inset.placed(self.cell, axes, (axes.x, y), NO_INK, _INSET_FRACTIONS)
        if arrivals and inset:
            self._close_up = PlannedInset(min(arrivals), inset, self.backdrop(inset.axes))

    def rows_with_bars(self, order: Floats, most: int) -> Indices:
        """All that are shown or, if they are too many, a few spread evenly through `order`."""
        if len(self.shown) <= most:
            return self.shown
        keys = order[self.shown]
        wanted = np.linspace(keys.min(), keys.max(), _SOME_RESIDUALS + 2)[1:-1]
        return np.unique(self.shown[np.abs(keys - wanted[:, None]).argmin(axis=1)])

    def residuals(self, samples: Floats, predictions: Floats, clip: Box) -> Line:
        count = len(samples) if self.trace.has_batches else len(self.shown)
        width, strength = next(bar for most, bar in _BAR_BY_COUNT.items() if count <= most)
        colour = self.theme.faint(self.theme.error, strength)
        return Line(segments(samples, predictions), colour, width, role="residuals", clip=clip)

    def _heights(self, run: Run, rows: Indices) -> Floats:
        return run.predictions(rows, self.probes)

    def _on(self, axes: Axes, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run in self.runs:
            now = run.own(moment)
            values = run.position(now)
            has_left = run.trace.status == "diverged" and now.time > run.rows_in_view + _LINGERS
            if run in self.context.annotated:
                marks += self.annotated(run, values, self.batch(run, moment), axes)
            elif len(self.runs) == 1 or not has_left:
                marks += self.model(run, values, axes)
            if len(self.runs) == 1:
                marks += self._pointer(run, values, axes)
        return marks

    def _pointer(self, run: Run, values: Floats, axes: Axes) -> list[Mark]:
        """To a model that is out of view."""
        heights = run.predict(values, self.probes)
        is_above = bool(heights.min() > axes.y.high)
        if not (is_above or heights.max() < axes.y.low):
            return []
        text = self.words("tag.above-chart" if is_above else "tag.below-chart")
        if run.swings and run not in self.context.annotated:
            # Frames show every other row, and one arrow would make it look like a single fall.
            text, is_above = self.words("tag.swinging-off-chart"), True
        return [*self.cell.banner([text], axes.box, run.colour, at_top=is_above)]
