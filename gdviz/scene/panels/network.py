"""The network as a diagram: its weights, and the derivatives flowing back along them."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.errors import GdvizError
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Arrow, Line, Mark
from gdviz.scene.naming import name_of
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.diagram import Connection, Diagram
from gdviz.scene.parts.diagram_numbers import numbers
from gdviz.scene.parts.responses import Responses
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_FEW_LINKS = 24
_THINNEST_LINK, _LINK_RANGE, _NEGATIVE_DASH, _CROWDED, _FAINTEST = 0.8, 3.4, (7, 3), 0.4, 0.3
_ARROW_BESIDE, _ARROW_GAP, _LEAST_FLOW, _FLOW_RANGE = 7, 6, 0.07, 0.42


class NetworkPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        wiring, data, words = self.trace.problem.wiring, self.trace.data, self.words
        if wiring is None or data is None:
            raise GdvizError("The network panel needs --model network.")
        (self._run,) = self.runs
        self._diagram = diagram = Diagram(self.cell, wiring, data)
        self._responses = Responses(diagram, self._run, self.cell) if diagram.has_squares else None
        self._nodes = [] if self._responses else diagram.circles()
        # Where there is a boundary to watch, the time is better spent on its bending.
        self.has_arrows = not diagram.has_squares
        self._is_crowded = len(diagram.connections) > _FEW_LINKS
        self._heaviest = float(np.abs(self._run.landmarks).max()) or 1.0
        in_view = self.trace.derivatives[: self._run.rows_in_view]
        self._steepest = float(np.abs(in_view).max(initial=0)) or 1.0
        wordings = self._notes() if context.annotated else [name_of(self._run, words)]
        title, aside = words("network.heading"), words("network.flow")
        self.static = [
            *self.cell.heading(title, aside, colour=self.theme.derivative),
            *self.cell.note(*wordings),
            *(self._responses.static if self._responses else []),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        run, now = self._run, self._run.own(moment)
        values = run.position(now)
        derivatives = None if run.is_over(now) else run.trace.derivatives[run.row(now)]
        marks = self._weights(values)
        if derivatives is not None:
            marks += self._flow(derivatives, now)
        marks += self._responses.at(values) if self._responses else self._nodes
        if self._diagram.is_labelled:
            tags = numbers(self._diagram, self.cell, self.trace.parameters, values, derivatives)
            marks += clear_of(self._nodes, (tag.inside(self.cell.body) for tag in tags))
        return marks

    def places(self, run: Run, rows: Indices) -> Floats:
        """Only the links' widths change, which draws no eye."""
        return np.zeros((len(rows), 1, 2))

    def _notes(self) -> list[str]:
        diagram, words = self._diagram, self.words
        if diagram.hides_units:
            return [words("network.some-units", count=max(map(len, diagram.columns[1:]))), ""]
        if diagram.hides_inputs:
            return [words("network.some-inputs", count=len(diagram.columns[0])), ""]
        if self._responses:
            return [words("network.responses"), words("network.responses.short"), ""]
        return [words("network.note"), ""]

    def _weights(self, values: Floats) -> list[Mark]:
        """One that an L1 penalty has taken to 0 has no line."""
        marks: list[Mark] = []
        for connection in self._diagram.connections:
            weight = values[connection.parameter]
            if weight or not self.trace.problem.has_l1:
                heaviness, colour = min(1, abs(weight) / self._heaviest), self._run.colour
                width = _THINNEST_LINK + _LINK_RANGE * heaviness
                if self._is_crowded:
                    width *= _CROWDED
                    colour = self.theme.faint(
                        colour, round(_FAINTEST + (1 - _FAINTEST) * heaviness, 1)
                    )
                dash = _NEGATIVE_DASH if weight < 0 else None
                marks.append(Line(connection.ends, colour, width, dash, role="weight"))
        return marks

    def _flow(self, derivatives: Floats, moment: Moment) -> list[Mark]:
        """Arrows that run from the output towards the input, longer for a larger derivative."""
        diagram, marks = self._diagram, list[Mark]()
        layers = len(diagram.columns) - 1
        reach = layers * (1 if moment.arrow > 0 else moment.tangent)
        for connection in self._with_arrows(derivatives):
            # The output layer's arrows grow first.
            fraction = np.clip(reach - (layers - 1 - connection.layer), 0, 1)
            source, target = connection.ends
            back = source - target
            length = float(np.hypot(*back))
            # Inside the diamond, because the numbers are outside it.
            inward = 1 if (source + target)[1] / 2 <= diagram.output[1] + 1 else -1
            beside = np.array([back[1], -back[0]]) / length * inward
            gaps = (
                (_ARROW_GAP / 2, 0)
                if diagram.has_squares
                else (diagram.radius + _ARROW_GAP, _ARROW_BESIDE)
            )
            tail = target + back * gaps[0] / length + beside * gaps[1]
            steepness = min(1, np.sqrt(abs(derivatives[connection.parameter]) / self._steepest))
            ends = np.array(
                [tail, tail + fraction * (_LEAST_FLOW + _FLOW_RANGE * steepness) * back]
            )
            marks.append(Arrow(ends, self.theme.derivative, sizes.PATH_WIDTH, role="flow"))
        return marks

    def _with_arrows(self, derivatives: Floats) -> list[Connection]:
        """Among many, only the link into each unit that has the largest derivative."""
        if not self._is_crowded:
            return self._diagram.connections
        by_size = sorted(self._diagram.connections, key=lambda e: abs(derivatives[e.parameter]))
        return list({(each.layer, each.unit): each for each in by_size}.values())
