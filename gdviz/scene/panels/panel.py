"""What every panel must do."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Dots, Drawing, Line, Mark
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, View
from gdviz.scene.timeline import Moment
from gdviz.trace.describe import with_meaning


class Panel(ABC):
    """Makes its static marks once, and gives its dynamic marks for any moment in any order."""

    has_arrows = False
    """Whether it draws the first step's derivative or arrow, which are then worth staging."""
    axes: Axes | None = None

    def __init__(self, context: PanelContext) -> None:
        self.context, self.runs, self.trace = context, context.runs, context.trace
        self.cell, self.theme, self.words = context.cell, context.cell.theme, context.cell.words
        self.loss_name = self.words.of(self.trace.problem.loss_name)
        self.static: list[Mark] = []

    @cached_property
    def view(self) -> View | None:
        """What it shows, if it is a plot."""
        return (self.axes.x, self.axes.y) if self.axes else None

    @abstractmethod
    def dynamic(self, moment: Moment) -> list[Mark]: ...

    def cached(self, moment: Moment) -> list[Mark]:
        """Marks that seldom change. They are painted again only if they are new objects."""
        return []

    def places(self, run: Run, rows: Indices) -> Floats:
        """For each row, the design pixels of some points that move. Time follows their movement."""
        values, ranges = run.trace.values[rows], run.ranges
        across = self.cell.box.width * values / np.where(ranges, ranges, 1)
        return np.stack([across, np.zeros_like(across)], axis=-1)

    def drawing(self, moment: Moment) -> Drawing:
        return Drawing(self.static, self.cached(moment), self.dynamic(moment))

    def make_axes(self, x: Scale, y: Scale) -> Axes:
        """With these scales, unless the view is fixed."""
        return self.cell.axes(*self.context.view or (x, y))

    def dot(self, run: Run, point: Floats, clip: Box) -> Dots:
        """Where a run is now."""
        radius, rim = run.style.dot_radius, self.theme.background
        return Dots(np.array(point), run.colour, radius, rim, role="dot", clip=clip)

    def guide(self, points: Floats, role: str, clip: Box | None = None) -> Line:
        """A dashed line to compare the run with."""
        style = self.theme.muted, sizes.GUIDE_WIDTH, sizes.GUIDE_DASH
        return Line(points, *style, role=role, clip=clip)

    def axis_name(self, parameter: int, room: float) -> str:
        wordings = with_meaning(self.trace, parameter, self.words)
        return self.cell.typesetter.first_fitting(wordings, sizes.AXIS_NAME, room)
