"""The loss against the iteration and, beside it, that of any held-out rows."""

import numpy as np

from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Mark
from gdviz.scene.panels.history import SLIVER, HistoryPanel, Series
from gdviz.scene.placement import beside, clearest, ink_of, round_the_edge
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of
from gdviz.text import phrase
from gdviz.trace.measures import curves_name

_LEAST_LOG_RATIO, _MOST_DECADES = 10, 16
_BELOW_HELD_OUT = 300
"""A training loss that falls on past this fraction of the lowest held-out one leaves the plot."""
_LOWEST_DIPS, _BELOW_JITTER = 0.02, 2
_BEST_RADIUS = 2.8


class LossPanel(HistoryPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        problems, words = [run.trace.problem for run in context.framed], self.words
        self._has_held_out = self.trace.learning_curves is not None
        is_one_loss = len({(each.loss_key, each.convention) for each in problems}) == 1
        is_one_goal = is_one_loss and len({run.goal for run in context.framed}) == 1
        minimum = self.trace.minimum if is_one_goal and not self._has_held_out else None
        self._least = None if minimum is None else float(self.trace.problem.loss(minimum))
        name = words.of(max(problems, key=lambda each: bool(each.penalty)).loss_name)
        if self._has_held_out:
            name = words.of(curves_name(self.trace))
        # What batches cost, and what a decay wins back, is too small to see beside the whole loss.
        is_about_jitter = context.is_about_calming or any(run.pace != 1 for run in context.framed)
        self._is_excess = bool(is_about_jitter and self._least and not context.options.loss_axis)
        if self._is_excess:
            name = words("losses.excess", loss=name)
        y = self._excess_scale() if self._is_excess else self._loss_scale()
        # On a logarithmic axis of loss, the later iterations have their own drop to show.
        may_stretch = not (y.is_log and self._least == 0) and not self._is_excess
        self.static = [
            *self.cell.heading(words("losses.heading")),
            *self.cell.note(*self._notes()),
            *self.plot(
                y,
                name if is_one_loss else words("losses.mixed"),
                may_stretch=may_stretch,
                is_busy=self._is_excess,
            ),
            *self._lowest(),
        ]
        self._best = {run: self._best_marks(run) for run in self.runs if self._has_held_out}

    def series(self, run: Run) -> list[Series]:
        trace, colour = run.trace, run.style.loss_colour
        if curves := trace.learning_curves:
            return self.both_series(run, curves.training, curves.held_out)
        if self._is_excess:
            return [Series(trace.loss - (self._least or 0), colour)]
        if not (trace.problem.penalty and self.context.annotated):
            return [Series(trace.loss, colour)]
        fit, name = trace.loss - trace.metrics["penalty"], trace.problem.unpenalised.loss_name
        return [
            Series(fit, self.theme.muted, self.words("series.unpenalised", loss=name), "fit"),
            Series(trace.loss, colour, self.words("series.penalised")),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks = super().dynamic(moment)
        for run, (row, lines, tags) in self._best.items():
            if run.own(moment).time >= row:
                marks = [*lines, *marks, *clear_of(marks, tags)]
        return marks

    def _notes(self) -> list[str]:
        if self._is_excess:
            return [self.words("losses.excess-note")]
        if not self._has_held_out:
            return [self.words("losses.all-rows" if self.trace.has_batches else "losses.note")]
        if len(self.runs) > 1:
            return [self.words("losses.dashed")]
        key = "losses.unpenalised" if self.trace.problem.penalty else "losses.held-out"
        return [self.words(key), self.words(f"{key}.short")]

    def _best_marks(self, run: Run) -> tuple[int, list[Mark], list[Label]]:
        """The row at which the held-out loss is lowest, its marks and its name."""
        curves, box, theme = run.trace.learning_curves, self.axes.box, self.theme
        assert curves is not None
        series = self.series(run)[1]
        (point,) = self.at(run, series, np.array([curves.best]))
        dot = Dots(point, series.colour, _BEST_RADIUS, series.colour, True, role="best", clip=box)
        if len(self.runs) > 1:
            return curves.best, [dot], []
        name = phrase("tag.best-iteration", iteration=f"{curves.best * run.trace.stride:,}")
        ink = ink_of(*(trail.points for *_, trail in self.trails), within=box)
        if not curves.has_turned:
            # A line would set a rise against the fall before it, where there is none.
            key = self.cell.tag(self.words("key.best", name=name), point, theme.ink, role="best")
            return curves.best, [dot], clearest(round_the_edge(key, box), box, ink)
        line = self.guide(
            np.array([[point[0], box.top], [point[0], box.bottom]]), "best iteration", box
        )
        tags = (
            self.cell.tag(self.words.of(name), at, theme.ink, role="best")
            for at in np.linspace(line.points[0], line.points[1], 8)
        )
        places = (each for tag in tags for each in beside(tag, 5, ["left", "right"]))
        return (
            curves.best,
            [line, dot],
            clearest(places, box, np.vstack([ink, ink_of(line.points, within=box)])),
        )

    def _lowest(self) -> list[Mark]:
        axes = self.axes
        if self._is_excess or len(self.trails) > len(self.runs):
            return []
        if self._least is None or not axes.y.low < self._least < axes.y.high:
            return []
        ends = axes.at([axes.x.low, axes.x.high], self._least)
        line = self.guide(ends, "minimum")
        if len(self.trails) > 1:
            return [line]
        places = ends[1] + np.outer([0.05, 0.5, 0.98], ends[0] - ends[1])
        tags = (self.cell.tag(self.words("tag.least"), at, self.theme.muted) for at in places)
        sides = "below left", "below", "above left", "above", "above right"
        ink = ink_of(ends, self.trails[0][2].points, within=axes.box)
        return [line, *clearest((e for tag in tags for e in beside(tag, 7, sides)), axes.box, ink)]

    def _excess_scale(self) -> Scale:
        """Down to the calmest of the runs that jitter. One without batches may fall further."""
        runs = self.context.framed
        curves = {run: self.series(run)[0].heights[: run.rows_in_view] for run in runs}
        high = float(max(map(np.max, curves.values()))) or self._least or 1
        jittery = (each for run, each in curves.items() if run.trace.iterations_per_epoch > 1)
        low = min(float(np.quantile(each, _LOWEST_DIPS)) for each in jittery) / _BELOW_JITTER
        return _log_scale(min(max(low, high / 10**_MOST_DECADES), high), high)

    def _loss_scale(self) -> Scale:
        runs, asked = self.context.framed, self.context.options.loss_axis
        curves = [each.heights[: run.rows_in_view] for run in runs for each in self.series(run)]
        low, high = float(min(map(np.min, curves))), float(max(map(np.max, curves)))
        least = low if self._least is None else min(low, self._least)
        is_hidden = high > _LEAST_LOG_RATIO * low and any(
            run.enters_sliver(SLIVER * (high - least)) for run in runs
        )
        if self._has_held_out:
            # The story is in how the two curves part, near the lowest held-out loss.
            best = float(min(map(np.min, curves[1::2])))
            is_hidden = high > _LEAST_LOG_RATIO * best > 0
            least = low = max(low, best / _BELOW_HELD_OUT) if is_hidden else low
        elif len(curves) > len(runs):
            is_hidden = (
                high > _LEAST_LOG_RATIO * curves[-1].min() > 0
            )  # Or so would the penalty be.
        if low >= 0 and high > 0 and (asked == "log" if asked else is_hidden):
            low = max(least if least > low / 1000 else low, high / 10**_MOST_DECADES)
            return _log_scale(low, high)
        # From zero, as in a textbook, and so that a change too small to matter looks it.
        is_from_zero = self.trace.problem.is_bounded_below or 0 < least < high / 2
        return Scale.around([0 if is_from_zero else least, high], 0.07, 1e-2 * abs(high))


def _log_scale(low: float, high: float) -> Scale:
    margin = max(high / low, _LEAST_LOG_RATIO) ** 0.06
    return Scale(low / margin, high * margin, "log")
