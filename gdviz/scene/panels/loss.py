"""The loss against the iteration."""

import numpy as np

from gdviz.scene.labels import LEFT, stacked
from gdviz.scene.marks import Dots, Line, Mark
from gdviz.scene.panels.history import HistoryPanel
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_LOG_ABOVE = 20
"""The ratio of the highest loss to the lowest from which a logarithmic axis helps."""
_MOST_DECADES = 16
_MOST_NAMED = 5
"""More names would hide the curves; the cards below have them all."""


class LossPanel(HistoryPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        names = {run.trace.problem.loss_name for run in self.runs}
        name = names.pop() if len(names) == 1 else "each run's own loss"
        goals = {run.goal for run in self.runs}
        minimum = None if names or len(goals) > 1 else self.trace.minimum
        self._least = None if minimum is None else float(self.trace.problem.loss(minimum))
        self.axes = self.cell.axes(self.iteration_scale(), self._loss_scale())
        self._colours = [run.colour if context.is_race else self.theme.error for run in self.runs]
        # A loss below the axis is a perfect fit, and is drawn along the floor.
        self._series = [
            np.maximum(run.trace.loss, self.axes.y.low)
            if self.axes.y.kind == "log"
            else run.trace.loss
            for run in self.runs
        ]
        self._trails = list(map(self.trail, self.runs, self._series, self._colours))
        whole = "on all the rows, not the batch" * bool(self.trace.settings.batch_size)
        y_name = name + " (log scale)" * (self.axes.y.kind == "log")
        self.static = [
            self.cell.heading("The loss"),
            *self.cell.rulers(self.axes, (self.iteration_name(), y_name)),
        ]
        for run, series, colour in zip(self.runs, self._series, self._colours, strict=True):
            self.static.append(self.preview(run, series, colour))
        has_floor = self._least is not None and self.axes.y.low < self._least < self.axes.y.high
        if has_floor:
            level = self.axes.at([0, self.axes.x.high], self._least or 0)
            self.static.append(Line(level, self.theme.muted, 1.2, (4, 3), role="minimum"))
        self.static += self.cell.note(whole or "dashed: the exact minimum" * has_floor)

    def dynamic(self, moment: Moment) -> list[Mark]:
        box = self.axes.box
        marks: list[Mark] = []
        tags = []
        for run, series, trail, colour in zip(
            self.runs, self._series, self._trails, self._colours, strict=True
        ):
            head = self.head(run, series, moment)
            marks.append(trail.line(moment.time, head))
            marks.append(Dots(head, colour, 4, self.theme.background, role="dot", clip=box))
            if self.context.is_race and len(self.runs) <= _MOST_NAMED:
                # A name rides with its dot, but stops short of the crowd along the floor.
                path = trail.line(moment.time, head).points
                roomy = path[
                    box._replace(bottom=box.bottom - 0.2 * box.height).grown(1).holds(path)
                ]
                x, y = roomy[-1] if len(roomy) else path[-1]
                tags.append(
                    self.tag(run.label, (x + 7, y - 10), colour, LEFT).within(box.width * 0.8)
                )
        return [*marks, *stacked(tags, box)]

    def _loss_scale(self) -> Scale:
        alone = not self.context.is_race and self.trace.loss[-1] >= 0
        losses = np.concatenate(
            [run.trace.loss[: None if alone else run.framed] for run in self.runs]
        )
        low, high = float(losses.min()), float(losses.max())
        if self._least is not None and self._least > low / 1000:
            low = min(low, self._least)
        if low >= 0 and high > _LOG_ABOVE * low and high > 0:
            low = max(low, min(high, float(losses[0]) or high) / 10**_MOST_DECADES)
            margin = (high / low) ** 0.06
            return Scale(low / margin, high * margin, "log")
        return Scale.around([0 if 0 < low < high / 2 else low, high], 0.06)
