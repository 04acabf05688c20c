"""Two features and two labels: the samples, and the line where the model is undecided."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.problems import Regression
from gdviz.scene.marks import Dots, Line, Mark, Shape
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.panels.samples import SamplesPanel
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment


class BoundaryPanel(SamplesPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, most_rows=600)
        data, theme = self.data, self.theme
        x, y = (Scale.around(column) for column in data.x.T)
        self.axes = self.cell.axes(x, y)
        self._corners = np.array(
            [[x.low, y.low], [x.high, y.low], [x.high, y.high], [x.low, y.high]]
        )
        self._points = self.axes.at(*data.x[self.shown].T)
        self._is_one = data.y[self.shown] == 1
        zero, one = (label[:14] for label in data.classes or "01")
        legend = f"● {one}   ○ {zero}"
        sampled = f"{legend}   {len(self.shown)} of {len(data):,} rows"
        self.static = [
            self.cell.heading("The boundar" + ("ies" if context.is_race else "y")),
            *self.cell.note(
                *[sampled]
                if len(self.shown) < len(data)
                else [f"{legend}   orange: wrong side", legend]
            ),
            *self.cell.rulers(self.axes, (data.features[0], data.features[1])),
        ]
        self._samples = self._labelled(np.ones(len(self.shown), bool), theme.muted)

    def dynamic(self, moment: Moment) -> list[Mark]:
        under: list[Mark] = []
        over: list[Mark] = []
        for run in self.runs:
            values = run.position(moment)
            region, edge = self._side_of_ones(self._scores(run, values, self._corners))
            over.append(Line(edge, run.colour, 2.6, role="model", clip=self.axes.box))
            if not self.context.is_race:
                under += (
                    [Shape(region, run.colour, role="region", opacity=0.1)] if len(region) else []
                )
                scores = self._scores(run, values, self.data.x[self.shown])
                if not values.any():
                    box = self.axes.box
                    place = box.centre[0], box.top + 10
                    over.append(self.tag("no boundary yet", place, run.colour).within(box.width))
                over += self._labelled(
                    np.where(self._is_one, scores < 0, scores > 0), self.theme.error
                )
        if (batch := self.batch(moment)) is not None:
            under += self.rings(self.axes.at(*self.data.x[batch].T), self.axes.box)[:1]
        return [*under, *self._samples, *over]

    def _labelled(self, which: np.ndarray, colour: str) -> list[Mark]:
        ones, zeros = self._points[which & self._is_one], self._points[which & ~self._is_one]
        radius = self.radius + 0.6
        return [
            Dots(ones, colour, radius, role="ones"),
            Dots(zeros, self.theme.background, radius - 1.2, colour, role="zeros"),
        ]

    def _scores(self, run: Run, values: Floats, x: Floats) -> Floats:
        assert isinstance(run.trace.problem, Regression)
        return run.trace.problem.basis.design(x) @ values

    def _side_of_ones(self, scores: Floats) -> tuple[Floats, Floats]:
        """The part of the frame where the score is positive, and its edge within the frame."""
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
