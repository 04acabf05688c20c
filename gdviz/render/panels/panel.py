"""What every panel is given and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Floats
from gdviz.picture import PictureOptions
from gdviz.render.axes import Cell
from gdviz.render.geometry import Box
from gdviz.render.labels import CENTRE, Label, tag
from gdviz.render.marks import Dots, Drawing, Mark
from gdviz.render.run import Run
from gdviz.render.timeline import Moment, Timeline
from gdviz.trace import Trace


@dataclass(frozen=True)
class Stage:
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

    def __init__(self, stage: Stage) -> None:
        self.stage, self.runs, self.trace = stage, stage.runs, stage.trace
        self.cell, self.theme = stage.cell, stage.cell.theme
        self.still: list[Mark] = []

    @abstractmethod
    def moving(self, moment: Moment) -> list[Mark]: ...

    def settled(self, moment: Moment) -> list[Mark]:
        return []

    def camera(self, moment: Moment) -> Hashable:
        """Anything besides the moment's place in the descent that changes the picture."""
        return None

    def drawing(self, moment: Moment) -> Drawing:
        return Drawing(self.still, self.settled(moment), self.moving(moment))

    def tag(
        self, text: str, point: Sequence[float] | Floats, colour: str, align: float = CENTRE
    ) -> Label:
        return tag(text, point, colour, self.theme, align)

    def dot(self, run: Run, point: Floats, frame: Box) -> Dots:
        radius = 4.5 if self.stage.is_race else 5.5
        return Dots(
            np.array(point), run.colour, radius, self.theme.background, role="dot", clip=frame
        )

    def axis_name(self, parameter: int) -> str:
        return self.trace.parameters[parameter] + " (scaled)" * (
            self.trace.settings.scale == "standard"
        )
