"""What the panels that show the data have in common: which rows they draw, and how."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from gdviz.arrays import Floats, Indices, sample_rows
from gdviz.data import Dataset
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Dots, Label, Mark
from gdviz.scene.panels.panel import Panel
from gdviz.scene.placement import clearest, round_the_edge
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment

_MOST_OF_A_BATCH, _RING_GAP, _RIM, _FEW = 100, 2, 1, 40
_LEAST_HOLLOW = 1.7
_RADIUS_BY_ROWS = {0.7: 4.5, 1.7: 3, 3: 1.5}
"""By the logarithm of their number: about 5, 50 and 1,000."""


class SamplesPanel(Panel):
    def __init__(self, context: PanelContext, most_rows: int) -> None:
        super().__init__(context)
        assert self.trace.data is not None
        self.data = self.trace.data
        self.shown = sample_rows(len(self.data), most_rows)
        self.held_out = self._some_held_out(most_rows)
        """Those of the held-out samples that are drawn."""
        knots, radii = list(_RADIUS_BY_ROWS), list(_RADIUS_BY_ROWS.values())
        self.radius = float(
            np.interp(np.log10(len(self.shown) + len(self.held_out or ())), knots, radii)
        )

    @abstractmethod
    def marks(self, moment: Moment) -> list[Mark]: ...

    def dynamic(self, moment: Moment) -> list[Mark]:
        return list(self._at_time(moment.time))

    @keeps_last
    def _at_time(self, time: float) -> list[Mark]:
        """Nothing here moves while another panel draws its tangent and its arrow."""
        return self.marks(Moment(time))

    @property
    def rows_left_out(self) -> str:
        """Nothing, if every row is shown."""
        counts = {"shown": len(self.shown), "total": len(self.data)}
        return self.words("samples.some", **counts) if len(self.shown) < len(self.data) else ""

    def batch(self, run: Run, moment: Moment) -> Indices | None:
        """As much of it as is drawn."""
        rows = run.batch(moment)
        return None if rows is None else rows[:_MOST_OF_A_BATCH]

    def rings(self, points: Floats, clip: Box) -> Dots:
        theme, radius = self.theme, self.radius + _RING_GAP
        return Dots(points, theme.background, radius, theme.error, role="batch", clip=clip)

    def with_held_out(self, column: Callable[[Dataset], Floats]) -> Floats:
        """That of all the rows, and then of the held-out ones that are drawn."""
        return np.concatenate([column(each) for each in (self.data, self.held_out) if each])

    def diamonds(self, points: Floats, colour: str, clip: Box, *, is_filled: bool = False) -> Dots:
        """Held-out samples."""
        style = self.theme.background, max(self.radius - _RIM, _LEAST_HOLLOW), colour
        if is_filled:
            style = colour, style[1], colour
        return Dots(points, *style, is_diamond=True, role="held out", clip=clip)

    def held_out_key(self, plot: Box, ink: Floats, taken: Sequence[Box] = ()) -> list[Label]:
        """In the clearest corner or edge. Beside other runs, only the first has it."""
        if self.held_out is None or self.runs[0] is not self.context.framed[0]:
            return []
        tag = self.cell.tag(self.words("samples.key"), plot.centre, self.theme.ink, role="key")
        return clearest(round_the_edge(tag, plot), plot, ink, taken)

    def _some_held_out(self, most_rows: int) -> Dataset | None:
        """The same share of them as of the others, so that neither kind swamps the other."""
        if (held_out := self.data.held_out) is None:
            return None
        count = round(len(held_out) * len(self.shown) / len(self.data))
        return held_out.only(sample_rows(len(held_out), int(np.clip(count, _FEW, most_rows))))
