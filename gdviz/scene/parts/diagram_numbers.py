"""On the diagram of a small network, each parameter's value and derivative."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.cell import Cell
from gdviz.scene.marks import Label
from gdviz.scene.parts.diagram import EDGE_MARGIN, Diagram

_LINK_TAG_OFFSET, _BIAS_TAG_GAP, _OUTPUT_TAG_DROP = 30, 11, 44


class DiagramNumbers:
    def __init__(self, diagram: Diagram, cell: Cell, names: Sequence[str]) -> None:
        self._cell, self._names = cell, names
        self._places = [(n, *place.tolist(), lines) for n, place, lines in _places(diagram)]

    def at(self, values: Floats, derivatives: Floats | None) -> Iterator[Label]:
        tag, number, theme = self._cell.tag, self._cell.words.number, self._cell.theme
        for n, x, y, lines_down in self._places:
            yield tag(f"{self._names[n]} = {number(values.item(n), 3)}", (x, y), theme.model)
            if derivatives is not None:
                place = x, y + sizes.TAG_LINE * lines_down
                yield tag(number(derivatives.item(n), 3), place, theme.derivative)


def _places(diagram: Diagram) -> Iterator[tuple[int, Floats, int]]:
    """Where each parameter's value goes, and how many lines below it its derivative goes."""
    middle, (hidden_layer, output_layer) = diagram.output[1], diagram.wiring.layers
    for connection in diagram.connections:
        hidden, end = connection.ends if connection.layer else connection.ends[::-1]
        centre, side = (hidden + end) / 2, 1 if hidden[1] > middle + 1 else -1
        if abs(hidden[1] - middle) < 1:
            # A level link has room only just above and just below itself.
            yield connection.parameter, centre + np.array([0, -sizes.TAG_INSET]), 2
        else:
            slant = np.sign(end[0] - hidden[0]) * min(
                _LINK_TAG_OFFSET, 0.6 * abs(hidden[1] - middle)
            )
            offset = np.array([slant * 0.6, _LINK_TAG_OFFSET * side])
            yield connection.parameter, centre + offset, side
    for bias, centre in zip(hidden_layer[:, -1].tolist(), diagram.columns[1], strict=True):
        side = 1 if centre[1] > middle + 1 else -1
        yield bias, centre + np.array([0, (diagram.radius + _BIAS_TAG_GAP) * side]), side
    yield int(output_layer[0, -1]), diagram.output + np.array([EDGE_MARGIN, _OUTPUT_TAG_DROP]), 1
