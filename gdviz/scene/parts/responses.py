"""With two inputs, each node of a diagram as a small picture of its output over their plane."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.cell import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, Label, Line, Mark, Shape
from gdviz.scene.parts.diagram import Diagram
from gdviz.scene.parts.shading import Shading, feature_view, grid_over
from gdviz.scene.run import Run

_GRID = 20
_LEVELS = 0.2, 0.4, 0.6, 0.8
"""Fractions of a node's range, at which one shade gives way to the next."""
_DEEPEST_SHADE, _FAR_OUT, _NAME_DROP = 0.6, 50, 10


class Responses:
    def __init__(self, diagram: Diagram, run: Run, cell: Cell) -> None:
        data, theme = run.trace.data, cell.theme
        assert data is not None
        self._problem, self._grid = run.trace.problem, grid_over(feature_view(data), _GRID)
        self._boxes = [
            [Box.around(centre[None]).grown(diagram.radius) for centre in column]
            for column in diagram.columns
        ]
        self._fills = [theme.faint(run.colour, _DEEPEST_SHADE * (each + 0.2)) for each in _LEVELS]
        low, high = diagram.wiring.activation.value(np.array([-_FAR_OUT, _FAR_OUT]))
        self._range = (low, high) if high < _FAR_OUT / 2 else None
        """That of the activation, if it has a top."""
        self._output_range = (
            (0, 1) if self._problem.predicts_probability else (data.y.min(), data.y.max())
        )
        outlines = [
            np.vstack([b.corners, b.corners[:1], [np.nan] * 2]) for c in self._boxes for b in c
        ]
        self._frames = Line(np.vstack(outlines), theme.ink, 1, role="nodes")
        inputs = zip(self._boxes[0], self._grid.T, strict=True)
        self.static: list[Mark] = [
            m for box, x in inputs for m in self._shaded(box, x, (x.min(), x.max()), "input")
        ]
        room = self._boxes[1][0].left - cell.box.left - 4
        names = zip([*self._boxes[0], *self._boxes[-1]], [*data.features, data.target], strict=True)
        self._names = [self._name(cell, box, name, room) for box, name in names]

    def at(self, values: Floats) -> list[Mark]:
        marks: list[Mark] = []
        layers = self._problem.activations(values, self._grid)
        for boxes, layer in zip(self._boxes[1:-1], layers, strict=True):
            for box, heights in zip(boxes, layer, strict=False):
                marks += self._shaded(box, heights, self._range or (0, heights.max()), "response")
        predicted = self._problem.predict(values, self._grid)
        marks += self._shaded(self._boxes[-1][0], predicted, self._output_range, "output")
        return [*marks, self._frames, *self._names]

    def _shaded(
        self, box: Box, heights: Floats, ends: tuple[float, float], role: str
    ) -> list[Shape]:
        levels = ends[0] + np.nan_to_num(ends[1] - ends[0]) * np.array(_LEVELS)
        return Shading(box, heights).bands(levels, self._fills, role) if ends[1] > ends[0] else []

    @staticmethod
    def _name(cell: Cell, box: Box, text: str, room: float) -> Label:
        place = box.centre[0], box.bottom + _NAME_DROP
        label = cell.tag(text, place, cell.theme.ink, CENTRE, role="node name")
        label.size = sizes.TICK
        return cell.typesetter.fit(label, room).inside(cell.box)
