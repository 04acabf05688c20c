"""What the panels that show the data have in common: which rows they draw, and how."""

import numpy as np

from gdviz.arrays import Floats, Indices, sample_rows
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Dots
from gdviz.scene.panels.panel import Panel
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment

_MOST_OF_A_BATCH, _RING_GAP = 100, 2
_RADIUS_BY_ROWS = {0.7: 4.5, 1.7: 3, 3: 1.5}
"""By the logarithm of their number: about 5, 50 and 1,000."""


class SamplesPanel(Panel):
    def __init__(self, context: PanelContext, most_rows: int) -> None:
        super().__init__(context)
        assert self.trace.data is not None
        self.data = self.trace.data
        self.shown = sample_rows(len(self.data), most_rows)
        knots, radii = list(_RADIUS_BY_ROWS), list(_RADIUS_BY_ROWS.values())
        self.radius = float(np.interp(np.log10(len(self.shown)), knots, radii))

    @property
    def rows_left_out(self) -> str:
        """Nothing, if every row is shown."""
        counts = {"shown": f"{len(self.shown):,}", "total": f"{len(self.data):,}"}
        return self.words("samples.some", **counts) if len(self.shown) < len(self.data) else ""

    def batch(self, run: Run, moment: Moment) -> Indices | None:
        """As much of it as is drawn."""
        rows = run.batch(moment)
        return None if rows is None else rows[:_MOST_OF_A_BATCH]

    def rings(self, points: Floats, clip: Box) -> Dots:
        theme, radius = self.theme, self.radius + _RING_GAP
        return Dots(points, theme.background, radius, theme.error, role="batch", clip=clip)
