"""What a panel is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdviz.options import PictureOptions
from gdviz.scene.cell import Cell
from gdviz.scene.run import Run
from gdviz.scene.scales import View
from gdviz.trace import Trace


@dataclass(frozen=True)
class PanelContext:
    cell: Cell
    runs: Sequence[Run]
    annotated: Sequence[Run]
    """Those whose residuals, arrows and names for these are drawn. Several would be a clutter."""
    options: PictureOptions
    parameters: tuple[str, ...] = ()
    """Those named after the panel's colon."""
    has_every_run: bool = True
    """False if some are on another facet: another copy of this panel."""
    view: View | None = None
    """A fixed one, in place of the view that the panel would choose. It has no inset."""
    peers: Sequence[Run] = ()
    """The runs of all the facets that must have the same view."""
    cuts: Sequence[int] = ()
    """The parameters along which another panel shows a slice of the loss."""
    tabled: Sequence[int] = ()
    """The parameters whose updates are written out under the panels."""
    counts_epochs: bool = False
    shows_guides: bool = True
    """Whether the best fit may be given away. A lesson has not found it yet."""
    is_draft: bool = False
    """Whether it is one of many in a drag. Ghosts would only flicker, and are slow to choose."""

    @property
    def trace(self) -> Trace:
        """The first run's, which speaks for the data and the problem."""
        return self.runs[0].trace

    @property
    def framed(self) -> Sequence[Run]:
        """The runs that the view must hold."""
        return self.peers or self.runs

    def data_axes(self, x_name: str, y_name: str) -> tuple[str, str]:
        """Their names, unless the user gave their own."""
        own, x, y = self.cell.words.own, self.options.xlabel, self.options.ylabel
        return x_name if x is None else own(x), y_name if y is None else own(y)

    @property
    def is_about_calming(self) -> bool:
        return any(run.is_calming for run in self.framed)

    @property
    def iterations(self) -> int:
        return max(run.end for run in self.framed)
