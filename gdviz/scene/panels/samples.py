"""What the panels that show the data share: which rows they draw, and how."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems.problem import sample_of
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Dots, Line, Mark, segments
from gdviz.scene.panels.panel import Panel, PanelContext
from gdviz.scene.timeline import Moment

_ALL_RESIDUALS, _SOME_RESIDUALS, _MOST_OF_A_BATCH = 32, 12, 100


class SamplesPanel(Panel):
    def __init__(self, context: PanelContext, most_rows: int) -> None:
        super().__init__(context)
        assert self.trace.data is not None
        self.data = self.trace.data
        self.shown = sample_of(len(self.data), most_rows)
        self.radius = float(np.interp(np.log10(len(self.shown)), [0.7, 1.7, 3], [4.2, 3, 1.5]))
        self.is_crowded = len(self.shown) > _ALL_RESIDUALS
        self.sample_colour = self.theme.faint(self.theme.ink, 0.45 if self.is_crowded else 1)

    def caption(self, otherwise: str) -> list[Mark]:
        if len(self.shown) < len(self.data):
            fraction = f"{len(self.shown):,} of {len(self.data):,} rows"
            return self.cell.note(f"a random {fraction}", fraction)
        if self.trace.settings.batch_size and not self.context.is_race:
            return self.cell.note("ringed points are this step's batch", "ringed: this batch")
        return self.cell.note(otherwise) if not self.context.is_race else []

    def residual_words(self) -> str:
        return "bars are a few of the residuals" if self.is_crowded else "bars are the residuals"

    def spread_over(self, order: Floats) -> Indices:
        """Rows to show residuals for: all, or a few spread evenly through `order`."""
        if not self.is_crowded:
            return self.shown
        keys = order[self.shown]
        wanted = np.linspace(keys.min(), keys.max(), _SOME_RESIDUALS + 2)[1:-1]
        return np.unique(self.shown[np.abs(keys - wanted[:, None]).argmin(axis=1)])

    def batch(self, moment: Moment) -> Indices | None:
        run = self.runs[0]
        rows = (
            None
            if self.context.is_race or run.is_over(moment)
            else run.trace.batch(run.row(moment))
        )
        return None if rows is None else rows[:_MOST_OF_A_BATCH]

    def residuals(self, samples: Floats, predictions: Floats, box: Box) -> Line:
        width = 1.6 if len(samples) > 10 else 2.4
        return Line(
            segments(samples, predictions), self.theme.error, width, role="residuals", clip=box
        )

    def rings(self, points: Floats, box: Box) -> list[Mark]:
        return [
            Dots(
                points,
                self.theme.background,
                self.radius + 2,
                self.theme.error,
                role="batch",
                clip=box,
            ),
            Dots(points, self.theme.ink, self.radius, clip=box),
        ]
