"""The loss against the iteration."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Mark
from gdviz.scene.panels.history import SLIVER, HistoryPanel, Series
from gdviz.scene.placement import beside, clearest, ink_of, round_the_edge
from gdviz.scene.run import Run, is_one_loss, least_loss
from gdviz.scene.scales import Scale
from gdviz.scene.typesetting import clear_of

_LEAST_LOG_RATIO, _MOST_DECADES = 10, 16
_BEST_RADIUS, _PLACES = 2.8, 8


class LossPanel(HistoryPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self.least = least_loss(context.framed)
        y = self.loss_scale()
        # On a logarithmic axis of loss, the later iterations have their own drop to show.
        may_stretch = not (y.is_log and self.least == 0)
        self.static = [
            *self.cell.heading(self.words("losses.heading")),
            *self.cell.note(*self.notes()),
            *self.plot(y, self.plotted_name(), may_stretch=may_stretch),
            *self.lowest(),
        ]

    def series(self, run: Run) -> list[Series]:
        trace, colour = run.trace, run.style.loss_colour
        if not (trace.problem.penalty and self.context.annotated):
            return [Series(trace.loss, colour)]
        fit, name = trace.loss - trace.metrics["penalty"], trace.problem.unpenalised.loss_name
        return [
            Series(fit, self.theme.muted, self.words("series.unpenalised", loss=name), "fit"),
            Series(trace.loss, colour, self.words("series.penalised")),
        ]

    def notes(self) -> list[str]:
        return [self.words("losses.all-rows" if self.trace.has_batches else "losses.note")]

    def plotted_name(self) -> str:
        runs = self.context.framed
        if not is_one_loss(runs):
            return self.words("losses.mixed")
        problem = max((run.trace.problem for run in runs), key=lambda each: bool(each.penalty))
        return self.words.of(problem.loss_name)

    def curves_in_view(self) -> list[Floats]:
        runs = self.context.framed
        return [each.heights[: run.rows_in_view] for run in runs for each in self.series(run)]

    def loss_scale(self) -> Scale:
        runs, curves = self.context.framed, self.curves_in_view()
        low, high = float(min(map(np.min, curves))), float(max(map(np.max, curves)))
        least = low if self.least is None else min(low, self.least)
        if len(curves) > len(runs):
            # The gap between the two, which is the penalty, must show.
            is_hidden = is_far_below(float(curves[-1].min()), high)
        else:
            has_sliver = any(run.enters_sliver(SLIVER * (high - least)) for run in runs)
            is_hidden = high > _LEAST_LOG_RATIO * low and has_sliver
        return self.scale_between(
            least if least > low / 1000 else low, least, high, is_hidden=is_hidden
        )

    def scale_between(self, floor: float, least: float, high: float, *, is_hidden: bool) -> Scale:
        """Logarithmic down to `floor`, if that was asked for or the story would be hidden."""
        asked = self.context.options.loss_axis
        if floor >= 0 and high > 0 and (asked == "log" if asked else is_hidden):
            return log_scale(floor, high)
        # From zero, as in a textbook, and so that a change too small to matter looks it.
        is_from_zero = self.trace.problem.is_bounded_below or 0 < least < high / 2
        return Scale.around([0 if is_from_zero else least, high], 0.07, 1e-2 * abs(high))

    def lowest(self) -> list[Mark]:
        axes = self.axes
        if len(self.trails) > len(self.runs):
            return []
        if self.least is None or not axes.y.low < self.least < axes.y.high:
            return []
        ends = axes.at([axes.x.low, axes.x.high], self.least)
        line = self.guide(ends, "minimum")
        if len(self.trails) > 1:
            return [line]
        places = ends[1] + np.outer([0.05, 0.5, 0.98], ends[0] - ends[1])
        tags = (self.cell.tag(self.words("tag.least"), at, self.theme.muted) for at in places)
        sides = "below left", "below", "above left", "above", "above right"
        ink = ink_of(ends, self.trails[0][2].points, within=axes.box)
        return [line, *clearest((e for tag in tags for e in beside(tag, 7, sides)), axes.box, ink)]

    def best_marks(
        self, run: Run, best: int, *, has_turned: bool
    ) -> tuple[list[Mark], list[Label]]:
        """Where the held-out loss is lowest, with its diamond last, and a name for that."""
        held_out, box = self.series(run)[-1], self.axes.box
        (point,) = self.at(run, held_out, np.array([best]))
        style = held_out.colour, _BEST_RADIUS, held_out.colour
        dot = Dots(point, *style, is_diamond=True, role="best", clip=box)
        if len(self.runs) > 1:
            return [dot], []
        iteration = best * run.trace.stride
        key = "tag.best-iteration" if has_turned else "key.best"
        name = self.words(key, iteration=iteration)
        tag = self.cell.tag(name, point, self.theme.ink, role="best")
        lines = [trail.points for *_, trail in self.trails]
        if not has_turned:
            # A line would set a rise against the fall before it, where there is none.
            return [dot], clearest(round_the_edge(tag, box), box, ink_of(*lines, within=box))
        upright = np.array([[point[0], box.top], [point[0], box.bottom]])
        tags = (tag.at(tag.x, y) for y in np.linspace(box.top, box.bottom, _PLACES))
        places = (each for tag in tags for each in beside(tag, 5, ["left", "right"]))
        names = clearest(places, box, ink_of(*lines, upright, within=box))
        return [self.guide(upright, "best iteration", box), dot], names


def with_best(marks: list[Mark], best: list[Mark], names: list[Label]) -> list[Mark]:
    """Of `best_marks`, the diamond goes over the curves, and any line under them."""
    return [*best[:-1], *marks, best[-1], *clear_of(marks, names)]


def is_far_below(low: float, high: float) -> bool:
    return high > _LEAST_LOG_RATIO * low > 0


def log_scale(low: float, high: float, most_decades: int = _MOST_DECADES) -> Scale:
    low = min(max(low, high / 10**most_decades), high)
    margin = max(high / low, _LEAST_LOG_RATIO) ** 0.06
    return Scale(low / margin, high * margin, "log")
