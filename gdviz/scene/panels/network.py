"""The network as a diagram: its weights, and the derivatives flowing back along them."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.errors import GdvizError
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import CENTRE, Arrow, Dots, Label, Line, Mark
from gdviz.scene.naming import name_of
from gdviz.scene.panels.panel import Panel
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_MOST_INPUTS, _MOST_ARROWS = 8, 24
_EDGE_MARGIN, _RADII, _LEAST_FOR_GLYPH = 20, (2, 17), 7
_LEAST_FOR_LABELS = 230, 62
"""The panel's width, and the height for each node."""
_THINNEST_LINK, _LINK_RANGE, _NEGATIVE_DASH = 0.8, 3.4, (7, 3)
_ARROW_BESIDE, _ARROW_GAP, _LEAST_FLOW, _FLOW_RANGE = 7, 6, 0.07, 0.42
_LINE_HEIGHT, _LINK_TAG_OFFSET, _BIAS_TAG_GAP, _OUTPUT_TAG_DROP = 16, 30, 11, 44


class Connection(NamedTuple):
    parameter: int
    source: Floats
    target: Floats
    is_output: bool


class NetworkPanel(Panel):
    has_arrows = True

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        problem, body = self.trace.problem, self.cell.body
        if problem.hidden_layer is None or problem.data is None:
            raise GdvizError("The network panel needs --model network.")
        self._layer = layer = problem.hidden_layer
        (self._run,) = self.runs
        features = len(problem.data.features)
        shown = min(features, _MOST_INPUTS)
        room = body.height / max(layer.units, shown)
        self._radius = float(np.clip(room * 0.28, _RADII[0], min(_RADII[1], body.width / 14)))
        has_room = body.width > _LEAST_FOR_LABELS[0] and room > _LEAST_FOR_LABELS[1]
        self._is_labelled = has_room and features == 1
        self._inputs = self._column(body.left + _EDGE_MARGIN, shown)
        self._hidden = self._column(body.centre[0], layer.units)
        self._output = self._column(body.right - _EDGE_MARGIN * (2 if self._is_labelled else 1), 1)[
            0
        ]
        self._connections = [
            Connection(int(layer.incoming[unit, n]), source, target, False)
            for unit, target in enumerate(self._hidden)
            for n, source in enumerate(self._inputs)
        ] + [
            Connection(int(parameter), source, self._output, True)
            for parameter, source in zip(layer.outgoing, self._hidden, strict=True)
        ]
        self._heaviest = float(np.abs(self._run.landmarks).max()) or 1.0
        in_view = self.trace.derivatives[: self._run.rows_in_view]
        self._steepest = float(np.abs(in_view).max(initial=0)) or 1.0
        note = self.words(
            "network.some-inputs" if shown < features else "network.note", count=shown
        )
        wordings = (note, "") if context.annotated else (name_of(self._run, self.words),)
        title, aside = self.words("network.heading"), self.words("network.flow")
        self.static = [
            *self.cell.heading(title, aside, colour=self.theme.derivative),
            *self.cell.note(*wordings),
        ]
        self._nodes = self._node_marks()

    def dynamic(self, moment: Moment) -> list[Mark]:
        run, row = self._run, self._run.row(moment)
        derivatives = None if run.is_over(moment) else run.trace.derivatives[row]
        marks = self._weights(run.position(moment))
        if derivatives is not None:
            marks += self._flow(derivatives, moment)
        marks += self._nodes
        if self._is_labelled:
            tags = self._tags(run.position(moment), derivatives)
            marks += clear_of(self._nodes, (tag.inside(self.cell.body) for tag in tags))
        return marks

    def places(self, run: Run, rows: Indices) -> Floats:
        """Only the links' widths change, which draws no eye."""
        return np.zeros((len(rows), 1, 2))

    def _node_marks(self) -> list[Mark]:
        """Circles, with a graph of the activation in each hidden one."""
        theme, ends = self.theme, np.vstack([self._inputs, self._output])
        marks: list[Mark] = [
            Dots(ends, theme.background, 0.7 * self._radius, theme.ink),
            Dots(self._hidden, theme.background, self._radius, theme.ink),
        ]
        if self._radius > _LEAST_FOR_GLYPH:
            z = np.linspace(-3, 3, 15)
            heights = self._layer.activation.value(z)
            graph = np.column_stack(
                [z / 3, 0.8 - 1.8 * (heights - heights.min()) / np.ptp(heights)]
            )
            glyph = graph * 0.55 * self._radius
            marks += [
                Line(centre + glyph, theme.model, 1.5, role="activation") for centre in self._hidden
            ]
        if self._is_labelled:
            label = self.cell.typesetter.label
            for letter, (x, y) in zip("xy", ends, strict=True):
                marks.append(label(letter, x, y - 1, sizes.AXIS_NAME, theme.ink, CENTRE))
        return marks

    def _weights(self, values: Floats) -> list[Mark]:
        thinning = 1 if len(self._connections) <= _MOST_ARROWS else 0.4
        marks: list[Mark] = []
        for connection in self._connections:
            weight, ends = (
                values[connection.parameter],
                np.array([connection.source, connection.target]),
            )
            width = (_THINNEST_LINK + _LINK_RANGE * min(1, abs(weight) / self._heaviest)) * thinning
            dash = _NEGATIVE_DASH if weight < 0 else None
            marks.append(Line(ends, self._run.colour, width, dash, role="weight"))
        return marks

    def _tags(self, values: Floats, derivatives: Floats | None) -> list[Label]:
        tags = []
        for parameter, place, lines_down in self._places():
            text = f"{self.trace.parameters[parameter]} = {self.words.number(values[parameter], 3)}"
            tags.append(self.cell.tag(text, place, self.theme.model))
            if derivatives is not None:
                text = self.words.number(derivatives[parameter], 3)
                beside = place + np.array([0, _LINE_HEIGHT * lines_down])
                tags.append(self.cell.tag(text, beside, self.theme.derivative))
        return tags

    def _flow(self, derivatives: Floats, moment: Moment) -> list[Mark]:
        """Arrows that run from the output towards the input, longer for a larger derivative."""
        reach = 2.0 if moment.arrow > 0 else 2 * moment.tangent
        marks: list[Mark] = []
        for connection in self._connections:
            if not (connection.is_output or len(self._connections) <= _MOST_ARROWS):
                continue
            # The output layer's arrows grow first.
            fraction = np.clip(reach if connection.is_output else reach - 1, 0, 1)
            back = connection.source - connection.target
            length = float(np.hypot(*back))
            # Inside the diamond, because the numbers are outside it.
            inward = (
                1 if (connection.source + connection.target)[1] / 2 <= self._output[1] + 1 else -1
            )
            beside = np.array([back[1], -back[0]]) / length * _ARROW_BESIDE * inward
            tail = connection.target + back * (self._radius + _ARROW_GAP) / length + beside
            size = fraction * (
                _LEAST_FLOW
                + _FLOW_RANGE
                * min(1, np.sqrt(abs(derivatives[connection.parameter]) / self._steepest))
            )
            ends = np.array([tail, tail + size * back])
            marks.append(Arrow(ends, self.theme.derivative, sizes.PATH_WIDTH, role="flow"))
        return marks

    def _places(self) -> list[tuple[int, Floats, int]]:
        """Where each parameter's value goes, and how many lines below it its derivative goes."""
        middle, places = self._output[1], []
        for connection in self._connections:
            hidden, end = (
                (connection.source, connection.target)
                if connection.is_output
                else (connection.target, connection.source)
            )
            side = 1 if hidden[1] > middle + 1 else -1
            if abs(hidden[1] - middle) < 1:
                # A level link has room only just above and just below itself.
                places.append(
                    (connection.parameter, (hidden + end) / 2 + np.array([0, -sizes.TAG_INSET]), 2)
                )
                continue
            slant = np.sign(end[0] - hidden[0]) * min(
                _LINK_TAG_OFFSET, 0.6 * abs(hidden[1] - middle)
            )
            places.append(
                (
                    connection.parameter,
                    (hidden + end) / 2 + np.array([slant * 0.6, _LINK_TAG_OFFSET * side]),
                    side,
                )
            )
        for number, centre in zip(self._layer.incoming[:, -1], self._hidden, strict=True):
            side = 1 if centre[1] > middle + 1 else -1
            places.append(
                (int(number), centre + np.array([0, (self._radius + _BIAS_TAG_GAP) * side]), side)
            )
        return [
            *places,
            (self._layer.output_bias, self._output + np.array([_EDGE_MARGIN, _OUTPUT_TAG_DROP]), 1),
        ]

    def _column(self, x: float, count: int) -> Floats:
        body = self.cell.body
        return np.column_stack(
            [np.full(count, x), body.top + body.height * (np.arange(count) + 0.5) / count]
        )
