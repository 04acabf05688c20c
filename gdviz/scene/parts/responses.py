"""With two inputs, each node of a diagram as a small picture of its output over their plane."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.cell import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Label, Line, Mark
from gdviz.scene.parts.diagram import Diagram
from gdviz.scene.parts.shading import Squares, feature_view, grid_over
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
        self._boxes = diagram.squares
        self._columns = [Squares(boxes, _GRID) for boxes in self._boxes]
        self._fills = [theme.faint(run.colour, _DEEPEST_SHADE * (each + 0.2)) for each in _LEVELS]
        low, high = diagram.wiring.activation.value(np.array([-_FAR_OUT, _FAR_OUT]))
        self._range = (low, high) if high < _FAR_OUT / 2 else None
        """That of the activation, if it has a top."""
        self._output_range = (
            (0, 1) if self._problem.predicts_probability else (data.y.min(), data.y.max())
        )
        outlines = [np.vstack([b.corners, b.corners[:1], [np.nan] * 2]) for b in diagram.boxes]
        self._frames = Line(np.vstack(outlines), theme.ink, 1, role="nodes")
        inputs = self._grid.T - self._grid.min(axis=0)[:, None]
        self.static = self._shaded(0, _of_each_top(inputs), "input")
        room = self._boxes[1][0].left - cell.box.left - 4
        names = zip([*self._boxes[0], *self._boxes[-1]], [*data.features, data.target], strict=True)
        self.names = [self._name(cell, box, name, room) for box, name in names]

    def at(self, values: Floats) -> list[Mark]:
        marks: list[Mark] = []
        layers = self._problem.activations(values, self._grid)
        for column, layer in enumerate(layers, 1):
            shown = layer[: len(self._boxes[column])]
            fractions = _within(shown, *self._range) if self._range else _of_each_top(shown)
            marks += self._shaded(column, fractions, "response")
        predicted = self._problem.predict(values, self._grid)[None]
        marks += self._shaded(-1, _within(predicted, *self._output_range), "output")
        return [*marks, self._frames, *self.names]

    def _shaded(self, column: int, fractions: Floats, role: str) -> list[Mark]:
        return [*self._columns[column].shading(fractions).bands(_LEVELS, self._fills, role)]

    @staticmethod
    def _name(cell: Cell, box: Box, text: str, room: float) -> Label:
        place = box.centre[0], box.bottom + _NAME_DROP
        label = cell.tag(text, place, cell.theme.ink, role="node name", size=sizes.TICK)
        return cell.typesetter.fit(label, room).inside(cell.box)


def _within(heights: Floats, low: float, high: float) -> Floats:
    return (heights - low) / ((high - low) or 1)


def _of_each_top(heights: Floats) -> Floats:
    tops = heights.max(axis=1, keepdims=True)
    return np.asarray(heights / np.where(tops > 0, tops, 1))
