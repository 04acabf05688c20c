"""Every parameter against the iteration."""

from dataclasses import replace

import numpy as np

from gdviz.scene.labels import Label, stacked, width_of
from gdviz.scene.marks import Dots, Line, Mark
from gdviz.scene.panels.history import HistoryPanel
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_MOST_NAMED, _MOST_DRAWN = 7, 60
_NAME_SIZE = 11.5


class WeightsPanel(HistoryPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        theme, names = self.theme, self.trace.parameters
        values = np.vstack([run.trace.values[: run.framed] for run in self.runs])
        largest = np.argsort(-(sizes := np.abs(values).max(axis=0)), kind="stable").tolist()
        # An intercept near the mean of y would flatten every weight.
        is_towering = len(names) > 2 and names[largest[0]] == "intercept"
        is_towering = is_towering and bool(sizes[-1] > 4 * sizes[largest[1]])
        drawn = largest[is_towering:][: _MOST_DRAWN // len(self.runs)]
        named = drawn[:_MOST_NAMED]
        room = min(max(width_of(names[n], _NAME_SIZE) for n in named), 0.3 * self.cell.box.width)
        axes = self.cell.axes(self.iteration_scale(), Scale.around(values[:, drawn], 0.1))
        self.axes = replace(axes, box=axes.box._replace(right=round(axes.box.right - room - 9)))
        self._lines = [
            (
                run,
                run.trace.values[:, n],
                run.colour if n in named else theme.faint(run.colour, 0.35),
            )
            for run in self.runs
            for n in reversed(drawn)
        ]
        self._trails = [self.trail(*line, width=1.8) for line in self._lines]
        scaled = " (scaled)" * (self.trace.settings.scale == "standard")
        some = f"the {len(drawn)} largest" * (len(drawn) + is_towering < len(names))
        self.static = [
            self.cell.heading("The weights" if is_towering else "The parameters"),
            *self.cell.note(some or "the intercept is off the scale" * is_towering),
            *self.cell.rulers(self.axes, (self.iteration_name(), "value" + scaled)),
            *(self.preview(run, series, run.colour, run.framed) for run, series, _ in self._lines),
            *self._names(named, room),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for (run, series, colour), trail in zip(self._lines, self._trails, strict=True):
            head, is_framed = self.head(run, series, moment), moment.time < run.framed + 1
            marks.append(trail.line(min(moment.time, run.framed + 1), head if is_framed else None))
            if colour == run.colour:
                marks.append(Dots(head, colour, 3, role="dot", clip=self.axes.box))
        return marks

    def _names(self, named: list[int], room: float) -> list[Mark]:
        """In the margin, each joined to where its line will end."""
        box, final = self.axes.box, self.trace.values[self.runs[0].framed - 1]
        named = named[: int(box.height // (1.25 * _NAME_SIZE))]
        ends = sorted((self.axes.at(0, final[n])[1], self.trace.parameters[n]) for n in named)
        labels = [Label(name, box.right + 9, y, _NAME_SIZE, self.theme.ink) for y, name in ends]
        marks: list[Mark] = []
        for (y, _), label in zip(ends, stacked(labels, box._replace(right=np.inf)), strict=True):
            marks.append(
                Line(
                    np.array([[box.right, y], [box.right + 7, label.y]]),
                    self.theme.axis,
                    0.8,
                    role="leader",
                )
            )
            marks.append(label.within(room))
        return marks
