"""Two features and two labels: the samples, and the line where the model is undecided."""

import numpy as np

from gdviz.arrays import Floats, Mask
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Line, Mark, Shape
from gdviz.scene.panels.samples import SamplesPanel
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_MOST_ROWS, _LONGEST_LABEL = 600, 14
_BOUNDARY_WIDTH, _REGION_OPACITY = 2.6, 0.1


class BoundaryPanel(SamplesPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, _MOST_ROWS)
        data = self.data
        self.axes = self.make_axes(*(Scale.around(column) for column in data.x.T))
        x, y = self.axes.x, self.axes.y
        self._corners = np.array(
            [[x.low, y.low], [x.high, y.low], [x.high, y.high], [x.low, y.high]]
        )
        self._points = self.axes.at(*data.x[self.shown].T)
        self._is_one = data.y[self.shown] == 1
        self.static = [
            self.cell.heading(self.words.plural("boundary.heading", len(self.runs))),
            *self._key(),
            *self.cell.rulers(self.axes, (data.features[0], data.features[1])),
        ]
        self._samples = self._labelled(np.ones(len(self.shown), bool), self.theme.muted)

    def dynamic(self, moment: Moment) -> list[Mark]:
        box = self.axes.box
        under: list[Mark] = []
        over: list[Mark] = []
        for run in self.runs:
            problem, values = run.trace.problem, run.position(moment)
            region, edge = self._side_of_ones(problem.scores(values, self._corners))
            over.append(Line(edge, run.colour, _BOUNDARY_WIDTH, role="model", clip=box))
            if run not in self.context.annotated:
                continue
            if len(region):
                under.append(Shape(region, run.colour, role="region", opacity=_REGION_OPACITY))
            if (batch := self.batch(run, moment)) is not None:
                under.append(self.rings(self.axes.at(*self.data.x[batch].T), box))
            if not values.any():
                over.append(self.cell.banner(self.words("boundary.none"), box, run.colour))
            scores = problem.scores(values, self.data.x[self.shown])
            over += self._labelled(np.where(self._is_one, scores < 0, scores > 0), self.theme.error)
        return [*under, *self._samples, *over]

    def _key(self) -> list[Mark]:
        zero, one = (label[:_LONGEST_LABEL] for label in self.data.classes or "01")
        key, shown, total = f"● {one}   ○ {zero}", len(self.shown), len(self.data)
        if shown < total:
            some = self.words("samples.some.short", shown=shown, total=f"{total:,}")
            return self.cell.note(f"{key}   {some}")
        return self.cell.note(f"{key}   {self.words('boundary.wrong')}", key)

    def _labelled(self, which: Mask, colour: str) -> list[Mark]:
        """Discs for one label, and rings of about the same size for the other."""
        ones, zeros = self._points[which & self._is_one], self._points[which & ~self._is_one]
        radius = self.radius + 0.6
        return [
            Dots(ones, colour, radius, role="ones"),
            Dots(zeros, self.theme.background, radius - 1.2, colour, role="zeros"),
        ]

    def _side_of_ones(self, scores: Floats) -> tuple[Floats, Floats]:
        """The part of the plot where the score is positive, and its edge within the plot."""
        corners = self.axes.at(*self._corners.T)
        region, edge = [], []
        for here, there in zip(range(4), (1, 2, 3, 0), strict=True):
            if scores[here] > 0:
                region.append(corners[here])
            if (scores[here] > 0) != (scores[there] > 0):
                fraction = scores[here] / (scores[here] - scores[there])
                edge.append(corners[here] + fraction * (corners[there] - corners[here]))
                region.append(edge[-1])
        return np.reshape(region, (-1, 2)), np.reshape(edge, (-1, 2))
