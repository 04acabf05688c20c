"""A recorded loop's loss against its one parameter. No derivative is known, so none is drawn."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.errors import GdvizError
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Line, Mark
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.trail import Trail
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_THREAD, _MARGIN, _MOST_VISITS = 0.4, 0.1, 1500
_OUTSIDE = 10
"""Design pixels past the plot, where the dot of a diverged run waits unseen."""


class VisitedPanel(Panel):
    axes: Axes

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        words, grid = self.words, self.trace.problem.grid
        self._visits = {run: _visits(run) for run in context.framed}
        seen = np.vstack([e[rows < r.rows_in_view] for r, (rows, e) in self._visits.items()])
        seen = seen if len(seen) else self._visits[self.runs[0]][1]
        x, heights = Scale.around(seen[:, 0], _MARGIN), seen[:, 1]
        if grid:
            x, heights = Scale(*grid.corners[:, 0]), np.append(heights, np.nanmin(grid.loss))
        self.axes = axes = self.make_axes(x, Scale.around(heights, _MARGIN))
        self._trails = {
            run: Trail(axes.at(*points.T), rows.astype(float), run.colour, axes.box)
            for run, (rows, points) in self._visits.items()
        }
        name, key = (
            self.trace.problem.label(0, self.words),
            "visited.curve" if grid else "visited.note",
        )
        self.static = [
            *self.cell.heading(words("parabola.heading", loss=self.loss_name, parameter=name)),
            *self.cell.note(words(key), words(f"{key}.short")),
            *self.cell.rulers(axes, (name, self.loss_name)),
        ]
        if grid:
            style = self.runs[0].style.slice_colour, sizes.CURVE_WIDTH
            curve = axes.at(grid.axes[0], grid.loss)
            self.static.append(Line(curve, *style, role="curve", clip=axes.box))

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run in self.runs:
            trail, time = self._trails[run], run.own(moment).time
            if trail.count_until(time):
                # It hops from one report to the next, as no loss between them is known.
                colour = self.theme.faint(run.colour, _THREAD)
                thread = Line(trail.until(time), colour, 1, role="path", clip=self.axes.box)
                head = self.places(run, np.array([int(time)]))[0, 0]
                marks += [thread, trail.footprints(time), self.dot(run, head, self.axes.box)]
        return marks

    def places(self, run: Run, rows: Indices) -> Floats:
        known, points = self._visits[run]
        latest = (np.searchsorted(known, rows, side="right") - 1).clip(0)
        return self.axes.box.grown(_OUTSIDE).clamp(self.axes.at(*points[latest].T))[:, None]


def _visits(run: Run) -> tuple[Indices, Floats]:
    """Some rows with a loss, and each one's value and loss."""
    if not (loss := run.trace.reported_loss):
        raise GdvizError("The parabola panel needs a loss: give recorder.add(..., loss=loss).")
    is_dense = len(loss.rows) == len(run.trace.values)
    rows = run.kept_rows if is_dense else loss.rows[:: len(loss.rows) // _MOST_VISITS + 1]
    return rows, np.column_stack([run.trace.values[rows, 0], run.trace.loss[rows]])
