"""The loss against the iteration."""

import numpy as np

from gdviz.scene.context import PanelContext
from gdviz.scene.marks import LEFT, Dots, Label, Line, Mark
from gdviz.scene.panels.history import HistoryPanel
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import stacked

_LOG_ABOVE = 20
"""The ratio of the highest loss to the lowest from which a logarithmic axis helps."""
_MOST_DECADES = 16
_MOST_NAMED = 5
"""More names would hide the curves; the cards below have them all."""
_DOT_RADIUS, _TAG_OFFSET = 4, np.array([7, -10])


class LossPanel(HistoryPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        problems, words = [run.trace.problem for run in self.runs], self.words
        is_one_loss = len({(each.loss_key, each.convention) for each in problems}) == 1
        is_one_goal = is_one_loss and len({run.goal for run in self.runs}) == 1
        minimum = self.trace.minimum if is_one_goal else None
        self._least = None if minimum is None else float(self.trace.problem.loss(minimum))
        self.axes = self.make_axes(self.iteration_scale(), self._loss_scale())
        y = self.axes.y
        # A loss below a logarithmic axis is a perfect fit, and is drawn along the floor.
        self._series = [
            np.maximum(run.trace.loss, y.low if y.is_log else -np.inf) for run in self.runs
        ]
        lines = [
            (r, series, r.style.loss_colour)
            for r, series in zip(self.runs, self._series, strict=True)
        ]
        self._trails = [self.trail(*line) for line in lines]
        y_name = self.name_for(y, self.loss_name if is_one_loss else words("losses.mixed"))
        self.static = [
            self.cell.heading(words("losses.heading")),
            *self.cell.rulers(self.axes, (self.iteration_name(), y_name)),
            *(self.preview(*line) for line in lines),
        ]
        note = ""
        if self._least is not None and y.low < self._least < y.high:
            self.static.append(
                self.guide(self.axes.at([0, self.axes.x.high], self._least), "minimum")
            )
            note = words("losses.minimum")
        self.static += self.cell.note(words("losses.all-rows") if self.trace.has_batches else note)

    def dynamic(self, moment: Moment) -> list[Mark]:
        box, rim = self.axes.box, self.theme.background
        marks: list[Mark] = []
        tags = []
        for run, series, trail in zip(self.runs, self._series, self._trails, strict=True):
            head = self.head(run, series, moment)
            line = trail.line(moment.time, head)
            marks += [line, Dots(head, line.colour, _DOT_RADIUS, rim, role="dot", clip=box)]
            if run.label is not None and len(self.runs) <= _MOST_NAMED:
                tags.append(self._name_on(line, run.label))
        return [*marks, *stacked(tags, box)]

    def _name_on(self, line: Line, name: str) -> Label:
        """It rides with the dot, but stops short of the crowd along the floor."""
        box = self.axes.box
        above_the_crowd = box._replace(bottom=box.bottom - 0.2 * box.height).grown(1)
        roomy = line.points[above_the_crowd.holds(line.points)]
        place = (roomy if len(roomy) else line.points)[-1] + _TAG_OFFSET
        return self.cell.typesetter.fit(
            self.cell.tag(name, place, line.colour, LEFT), box.width * 0.8
        )

    def _loss_scale(self) -> Scale:
        if len(self.runs) == 1 and self.trace.loss[-1] >= 0:
            losses = self.trace.loss  # With no other run to squash, a blow-up is shown whole.
        else:
            losses = np.concatenate([run.trace.loss[: run.rows_in_view] for run in self.runs])
        low, high = float(losses.min()), float(losses.max())
        if self._least is not None and self._least > low / 1000:
            low = min(low, self._least)
        if low >= 0 and high > _LOG_ABOVE * low and high > 0:
            low = max(low, min(high, float(losses[0]) or high) / 10**_MOST_DECADES)
            margin = (high / low) ** 0.06
            return Scale(low / margin, high * margin, "log")
        return Scale.around([0 if 0 < low < high / 2 else low, high], 0.06)
