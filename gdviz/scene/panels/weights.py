"""Every parameter against the iteration."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Line, Mark
from gdviz.scene.panels.history import HistoryPanel
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import stacked

_MOST_NAMED, _MOST_DRAWN = 7, 60
_NAME_SIZE, _NAME_GAP, _LEADER_LENGTH, _LEADER_WIDTH, _DOT_RADIUS = 11.5, 9, 7, 0.8, 3
_TOWERING = 4
"""An intercept this many times the largest weight, as near the mean of y, would flatten them."""


class WeightsPanel(HistoryPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        words, names = self.words, self.trace.parameters
        values = np.vstack([run.trace.values[: run.rows_in_view] for run in self.runs])
        largest = self._by_size(np.abs(values).max(axis=0))
        has_all = len(largest) == len(names)
        drawn = largest[: _MOST_DRAWN // len(self.runs)]
        named = drawn[:_MOST_NAMED]
        widest = max(self.cell.typesetter.width(names[n], _NAME_SIZE) for n in named)
        room = min(widest, 0.3 * self.cell.box.width)
        axes = self.make_axes(self.iteration_scale(), Scale.around(values[:, drawn], 0.1))
        self.axes = replace(
            axes, box=axes.box._replace(right=round(axes.box.right - room - _NAME_GAP))
        )
        self._lines = [
            (run, run.trace.values[:, n], self.theme.faint(run.colour, 1 if n in named else 0.35))
            for run in self.runs
            for n in reversed(drawn)
        ]
        self._trails = [self.trail(*line, width=sizes.PATH_WIDTH) for line in self._lines]
        note = "" if has_all else words("weights.no-intercept")
        if len(drawn) < len(largest):
            note = words("weights.largest", count=len(drawn))
        y_name = self.axis_name(words("readout.value"))
        self.static = [
            self.cell.heading(
                words("weights.heading" if has_all else "weights.heading-without-intercept")
            ),
            *self.cell.note(note),
            *self.cell.rulers(self.axes, (self.iteration_name(), y_name)),
            *(
                self.preview(run, series, run.colour, run.rows_in_view)
                for run, series, _ in self._lines
            ),
            *self._names(named, room),
        ]

    def _by_size(self, magnitudes: Floats) -> list[int]:
        """The parameters from the largest down, less an intercept that towers over the rest."""
        order: list[int] = np.argsort(-magnitudes, kind="stable").tolist()
        if len(order) <= 2 or self.trace.parameters[order[0]] != "intercept":
            return order
        return order[1:] if magnitudes[order[0]] > _TOWERING * magnitudes[order[1]] else order

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for (run, series, colour), trail in zip(self._lines, self._trails, strict=True):
            head, is_framed = self.head(run, series, moment), moment.time < run.rows_in_view + 1
            marks.append(
                trail.line(min(moment.time, run.rows_in_view + 1), head if is_framed else None)
            )
            if colour == run.colour:
                marks.append(Dots(head, colour, _DOT_RADIUS, role="dot", clip=self.axes.box))
        return marks

    def _names(self, named: list[int], room: float) -> list[Mark]:
        """In the margin, each joined to where its line will end."""
        box, final = self.axes.box, self.trace.values[self.runs[0].rows_in_view - 1]
        named = named[: int(box.height // (1.25 * _NAME_SIZE))]
        ends = sorted((self.axes.at(0, final[n])[1], self.trace.parameters[n]) for n in named)
        setter, left = self.cell.typesetter, box.right + _NAME_GAP
        labels = [setter.label(name, left, y, _NAME_SIZE, self.theme.ink) for y, name in ends]
        marks: list[Mark] = []
        for (y, _), label in zip(ends, stacked(labels, box._replace(right=np.inf)), strict=True):
            leader = np.array([[box.right, y], [box.right + _LEADER_LENGTH, label.y]])
            marks.append(Line(leader, self.theme.axis, _LEADER_WIDTH, role="leader"))
            marks.append(setter.fit(label, room))
        return marks
