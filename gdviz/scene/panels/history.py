"""What the panels that plot against the iteration have in common."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.marks import (
    Line,
)
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_LOG_FROM = 60
"""Fewer iterations fit a linear axis however they go."""


class HistoryPanel(Panel):
    axes: Axes

    def iteration_scale(self) -> Scale:
        """Logarithmic when most of the drop would otherwise be squeezed against the axis."""
        last = max(1, *(run.trace.iterations * run.trace.stride for run in self.runs))

        def is_front_loaded(run: Run) -> bool:
            """Whether four fifths of the drop come in the first 25th of the axis."""
            loss = run.trace.loss
            early = loss[min(last // 25 // run.trace.stride, len(loss) - 1)]
            return bool(loss[0] - early > 0.8 * (loss[0] - loss.min()) > 0)

        if last >= _LOG_FROM and any(map(is_front_loaded, self.runs)):
            return Scale(0, last * 1.25, "log-count")
        return Scale(0, last * 1.03, "count")

    def name_for(self, scale: Scale, name: str) -> str:
        return self.words("axis.log", name=name) if scale.is_log else name

    def iteration_name(self) -> str:
        return self.name_for(self.axes.x, self.words("axis.iteration"))

    def trail(
        self, run: Run, series: Floats, colour: str, width: float = sizes.LINE_WIDTH
    ) -> Trail:
        rows = run.kept_rows
        points = self.axes.at(rows * run.trace.stride, series[rows])
        return Trail(points, rows.astype(float), colour, self.axes.box, width)

    def preview(self, run: Run, series: Floats, colour: str, last: float = np.inf) -> Line:
        """The whole curve, faintly, so that even the first frame says something."""
        trail = self.trail(run, series, self.theme.faint(colour, 0.2), sizes.GUIDE_WIDTH)
        return replace(trail.line(last, None), role="preview")

    def head(self, run: Run, series: Floats, moment: Moment) -> Floats:
        """The point on the drawn line, which joins recorded rows."""
        row = run.row(moment)
        rows = np.array([row, min(row + 1, run.trace.iterations)])
        here, there = self.axes.at(rows * run.trace.stride, series[rows])
        return np.asarray(here + moment.time % 1 * (there - here))
