"""Where a network's units and links stand on the page."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.problems.structure import Wiring
from gdviz.scene import sizes
from gdviz.scene.cell import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, Dots, Line, Mark

_MOST_INPUTS, _MOST_IN_DEEP_LAYER = 8, 12
EDGE_MARGIN, _RADII, _LEAST_FOR_GLYPH = 20, (2, 17), 7
_LEAST_FOR_LABELS = 230, 62
"""The panel's width, and the height for each node."""
_LEAST_FOR_A_SQUARE, _LARGEST_HALF_SIDE = 19, 25
_SQUARE_HEIGHT, _SQUARE_WIDTH = 0.86, 0.55
"""Of the room from one unit to the next, and from one layer to the next."""


class Connection(NamedTuple):
    parameter: int
    ends: Floats
    """Its source, then its target."""
    layer: int
    unit: int
    """The target's place."""


class Diagram:
    def __init__(self, cell: Cell, wiring: Wiring, data: Dataset) -> None:
        self._cell, self.wiring, body, features = cell, wiring, cell.body, len(data.features)
        self.has_squares = features == 2
        """Whether each node is a picture of the plane of the inputs."""
        most = max(wiring.sizes) if len(wiring.sizes) == 1 else _MOST_IN_DEEP_LAYER
        if self.has_squares:
            most = max(1, min(most, int(body.height / _LEAST_FOR_A_SQUARE)))
        counts = [min(features, _MOST_INPUTS), *(min(size, most) for size in wiring.sizes), 1]
        self.hides_inputs, self.hides_units = features > _MOST_INPUTS, max(wiring.sizes) > most
        room, layers = body.height / max(counts), len(counts) - 1
        has_room = body.width > _LEAST_FOR_LABELS[0] and room > _LEAST_FOR_LABELS[1]
        self.is_labelled = has_room and features == 1 and len(wiring.sizes) == 1
        self.radius = float(
            np.clip(room * 0.28, _RADII[0], min(_RADII[1], body.width / 7 / layers))
        )
        """Of a hidden unit's circle, or half the side of its square."""
        margin: float = EDGE_MARGIN
        if self.has_squares:
            side = min(_SQUARE_HEIGHT * room, _SQUARE_WIDTH * body.width / (layers + 1))
            self.radius = float(int(min(side / 2, _LARGEST_HALF_SIDE)))
            margin = self.radius + 1
        across = np.linspace(body.left + margin, body.right - margin, layers + 1)
        across[-1] -= EDGE_MARGIN if self.is_labelled else 0
        self.columns = [self._column(x, count) for x, count in zip(across, counts, strict=True)]
        self.output = self.columns[-1][0]
        self.squares = [[Box.around(at[None]).grown(self.radius) for at in e] for e in self.columns]
        self.boxes = [box for column in self.squares for box in column]
        inset = np.array([self.radius if self.has_squares else 0, 0])
        self.connections = [
            Connection(int(layer[unit, n]), np.array([source + inset, target - inset]), depth, unit)
            for depth, layer in enumerate(wiring.layers)
            for unit, target in enumerate(self.columns[depth + 1])
            for n, source in enumerate(self.columns[depth])
        ]

    def circles(self) -> list[Mark]:
        """With a graph of the activation in each hidden one."""
        theme, radius = self._cell.theme, self.radius
        ends, hidden = np.vstack([self.columns[0], self.output]), np.vstack(self.columns[1:-1])
        marks: list[Mark] = [
            Dots(ends, theme.background, 0.7 * radius, theme.ink),
            Dots(hidden, theme.background, radius, theme.ink),
        ]
        if radius > _LEAST_FOR_GLYPH:
            z = np.linspace(-3, 3, 15)
            heights = self.wiring.activation.value(z)
            graph = np.column_stack(
                [z / 3, 0.8 - 1.8 * (heights - heights.min()) / np.ptp(heights)]
            )
            glyph = graph * 0.55 * radius
            marks += [Line(at + glyph, theme.model, 1.5, role="activation") for at in hidden]
        if self.is_labelled:
            label = self._cell.typesetter.label
            for letter, (x, y) in zip("xy", ends, strict=True):
                marks.append(label(letter, x, y - 1, sizes.AXIS_NAME, theme.ink, CENTRE))
        return marks

    def _column(self, x: float, count: int) -> Floats:
        body = self._cell.body
        down = body.top + body.height * (np.arange(count) + 0.5) / count
        points = np.column_stack([np.full(count, x), down])
        return points.round() if self.has_squares else points
