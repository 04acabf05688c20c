"""Every parameter against the iteration."""

import numpy as np

from gdviz.render.labels import RIGHT, stacked
from gdviz.render.marks import Dots, Mark
from gdviz.render.panels.history import HistoryPanel
from gdviz.render.panels.panel import Stage
from gdviz.render.scales import Scale
from gdviz.render.timeline import Moment

_MOST_NAMED, _MOST_DRAWN = 6, 60


class WeightsPanel(HistoryPanel):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        trace, theme, names = self.trace, self.theme, self.trace.parameters
        values = np.vstack([run.trace.values[: run.framed] for run in self.runs])
        self.axes = self.cell.axes(self.iteration_scale(), Scale.around(values, 0.1))
        largest = np.argsort(-np.abs(values).max(axis=0), kind="stable").tolist()
        named, drawn = largest[:_MOST_NAMED], largest[: _MOST_DRAWN // len(self.runs)]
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
        frame, final = self.axes.box, trace.values[self.runs[0].framed - 1]
        tags = [
            self.tag(
                names[n], (frame.right - 9, self.axes.at(0, final[n])[1] - 9), theme.ink, RIGHT
            )
            for n in named
        ]
        self._names = stacked([tag.within(0.7 * frame.width) for tag in tags], frame)
        scaled = " (scaled)" * (trace.settings.scale == "standard")
        shown = f"the {len(drawn)} largest" if len(drawn) < len(names) else "all"
        self.still = [
            self.cell.heading("The parameters"),
            *self.cell.note(
                f"{shown} of {len(names)}; {len(named)} named" * (len(named) < len(names))
            ),
            *self.cell.rulers(self.axes, (self.iteration_name(), "value" + scaled)),
        ]
        self.still += [
            self.preview(run, series, run.colour, run.framed) for run, series, _ in self._lines
        ]

    def moving(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for (run, series, colour), trail in zip(self._lines, self._trails, strict=True):
            head = self.head(run, series, moment)
            marks.append(
                trail.line(
                    min(moment.time, run.framed + 1), head if moment.time < run.framed + 1 else None
                )
            )
            if colour == run.colour:
                marks.append(Dots(head, colour, 3, role="dot", clip=self.axes.box))
        return [*marks, *self._names]
