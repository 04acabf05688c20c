"""What every panel is given and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Floats
from gdviz.options import PictureOptions
from gdviz.scene.axes import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.labels import CENTRE, Label, tag
from gdviz.scene.marks import Dots, Drawing, Mark
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment, Timeline
from gdviz.trace import Trace


@dataclass(frozen=True)
class PanelContext:
    cell: Cell
    runs: Sequence[Run]
    timeline: Timeline
    options: PictureOptions
    parameters: tuple[str, ...] = ()
    """Those named after the panel's colon."""
    is_race: bool = False
    """Whether the picture has several runs, even if this panel has one."""
    is_split: bool = False
    """Whether some of them are on another copy of this panel."""

    @property
    def trace(self) -> Trace:
        return self.runs[0].trace


class Panel(ABC):
    """Makes its still marks once, and gives its moving marks for any moment in any order."""

    def __init__(self, context: PanelContext) -> None:
        self.context, self.runs, self.trace = context, context.runs, context.trace
        self.cell, self.theme = context.cell, context.cell.theme
        self.static: list[Mark] = []

    @abstractmethod
    def dynamic(self, moment: Moment) -> list[Mark]: ...

    def cached(self, moment: Moment) -> list[Mark]:
        return []

    def camera(self, moment: Moment) -> Hashable:
        """Anything besides the moment's place in the descent that changes the picture."""
        return None

    def drawing(self, moment: Moment) -> Drawing:
        return Drawing(self.static, self.cached(moment), self.dynamic(moment))

    def tag(
        self, text: str, point: Sequence[float] | Floats, colour: str, align: float = CENTRE
    ) -> Label:
        return tag(text, point, colour, self.theme, align)

    def dot(self, run: Run, point: Floats, box: Box) -> Dots:
        radius = 4.5 if self.context.is_race else 5.5
        return Dots(
            np.array(point), run.colour, radius, self.theme.background, role="dot", clip=box
        )

    def axis_name(self, parameter: int) -> str:
        return self.trace.parameters[parameter] + " (scaled)" * (
            self.trace.settings.scale == "standard"
        )
