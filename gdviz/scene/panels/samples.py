"""What the panels that show the data have in common: which rows they draw, and how."""

import numpy as np

from gdviz.arrays import Floats, Indices, sample_rows
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Dots, Line, Mark, segments
from gdviz.scene.panels.panel import Panel
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_ALL_RESIDUALS, _SOME_RESIDUALS, _MOST_OF_A_BATCH = 32, 12, 100
_RADIUS_BY_ROWS = {0.7: 4.2, 1.7: 3, 3: 1.5}
"""By the logarithm of their number: about 5, 50 and 1,000."""
_FEW_BARS, _THIN_BAR, _RING_GAP = 10, 1.6, 2
PROBABILITY_SCALE = Scale(-0.08, 1.08)


class SamplesPanel(Panel):
    def __init__(self, context: PanelContext, most_rows: int) -> None:
        super().__init__(context)
        assert self.trace.data is not None
        self.data = self.trace.data
        self.shown = sample_rows(len(self.data), most_rows)
        knots, radii = list(_RADIUS_BY_ROWS), list(_RADIUS_BY_ROWS.values())
        self.radius = float(np.interp(np.log10(len(self.shown)), knots, radii))
        self.is_crowded = len(self.shown) > _ALL_RESIDUALS
        self.sample_colour = self.theme.faint(self.theme.ink, 0.45 if self.is_crowded else 1)

    def caption(self, otherwise: str) -> list[Mark]:
        """The note under the heading. `otherwise` is about the annotations, if there are any."""
        words = self.words
        if len(self.shown) < len(self.data):
            counts = {"shown": f"{len(self.shown):,}", "total": f"{len(self.data):,}"}
            return self.cell.note(
                words("samples.some", **counts), words("samples.some.short", **counts)
            )
        if not self.context.annotated:
            return []
        if self.trace.has_batches:
            return self.cell.note(words("samples.batch"), words("samples.batch.short"))
        return self.cell.note(otherwise)

    def residual_words(self) -> str:
        return self.words("samples.some-residuals" if self.is_crowded else "samples.residuals")

    def spread_over(self, order: Floats) -> Indices:
        """Rows to show residuals for: all, or a few spread evenly through `order`."""
        if not self.is_crowded:
            return self.shown
        keys = order[self.shown]
        wanted = np.linspace(keys.min(), keys.max(), _SOME_RESIDUALS + 2)[1:-1]
        return np.unique(self.shown[np.abs(keys - wanted[:, None]).argmin(axis=1)])

    def batch(self, run: Run, moment: Moment) -> Indices | None:
        rows = None if run.is_over(moment) else run.trace.batch(run.row(moment))
        return None if rows is None else rows[:_MOST_OF_A_BATCH]

    def residuals(self, samples: Floats, predictions: Floats, clip: Box) -> Line:
        width = _THIN_BAR if len(samples) > _FEW_BARS else sizes.CURVE_WIDTH
        bars = segments(samples, predictions)
        return Line(bars, self.theme.error, width, role="residuals", clip=clip)

    def rings(self, points: Floats, clip: Box) -> Dots:
        theme, radius = self.theme, self.radius + _RING_GAP
        return Dots(points, theme.background, radius, theme.error, role="batch", clip=clip)

    def ringed(self, points: Floats, clip: Box) -> list[Mark]:
        return [self.rings(points, clip), Dots(points, self.theme.ink, self.radius, clip=clip)]
