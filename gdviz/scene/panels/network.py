"""The network as a diagram: its weights, and the derivatives flowing back along them."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.problems import Network
from gdviz.scene.labels import CENTRE, Label, clear_of, signed
from gdviz.scene.marks import Arrow, Dots, Line, Mark
from gdviz.scene.panels.panel import Panel, PanelContext
from gdviz.scene.timeline import Moment
from gdviz.text import format_number

_MOST_INPUTS, _MOST_ARROWS = 8, 24


class Link(NamedTuple):
    parameter: int
    source: Floats
    target: Floats
    is_output: bool


class NetworkPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        network, body, theme = self.trace.problem, self.cell.body, self.theme
        if not isinstance(network, Network):
            raise GdvizError("The network panel needs --model network.")
        features = network.data.features[:_MOST_INPUTS]
        room = min(body.height / network.units, body.height / len(features))
        self._radius = float(np.clip(room * 0.28, 2, min(17, body.width / 14)))
        self._is_labelled = room > 62 and len(features) == 1 and body.width > 230
        inputs = self._column(body.left + 20, len(features))
        self._hidden = self._column(body.centre[0], network.units)
        self._output = self._column(body.right - 20, 1)[0]
        self._numbers = network.layers(np.arange(len(network.parameters), dtype=float))
        self._links = [
            Link(int(self._numbers.hidden[unit, n]), source, target, False)
            for unit, target in enumerate(self._hidden)
            for n, source in enumerate(inputs)
        ] + [
            Link(int(number), source, self._output, True)
            for number, source in zip(self._numbers.output_weights, self._hidden, strict=True)
        ]
        run = self.runs[0]
        self._heaviest = float(np.abs(run.landmarks).max()) or 1.0
        hidden_inputs = len(features) < len(network.data.features)
        words = (
            f"the first {_MOST_INPUTS} inputs"
            if hidden_inputs
            else "derivatives flow back; dashes: negative"
        )
        self.static = [
            self.cell.heading("The network"),
            *self.cell.note(*[run.label] * context.is_race, words, ""),
        ]
        self._nodes: list[Mark] = [
            Dots(
                np.vstack([inputs, self._output]), theme.background, 0.7 * self._radius, theme.ink
            ),
            Dots(self._hidden, theme.background, self._radius, theme.ink),
        ]
        z = np.linspace(-3, 3, 15)
        bend = network.activation.value(z)
        glyph = (
            np.column_stack([z / 3, 0.8 - 1.8 * (bend - bend.min()) / np.ptp(bend)])
            * 0.55
            * self._radius
        )
        self._nodes += [
            Line(centre + glyph, theme.model, 1.5) for centre in self._hidden if self._radius > 7
        ]
        if self._is_labelled:
            for text, (x, y) in (("x", inputs[0]), ("y", self._output)):
                self._nodes.append(Label(text, x, y - 1, 13, theme.ink, CENTRE))

    def dynamic(self, moment: Moment) -> list[Mark]:
        run, theme = self.runs[0], self.theme
        row, values = run.row(moment), run.position(moment)
        derivatives = None if run.is_over(moment) else run.trace.derivatives[row]
        thinning = 1 if len(self._links) <= _MOST_ARROWS else 0.4
        marks: list[Mark] = []
        for link in self._links:
            weight = values[link.parameter]
            width = (0.8 + 3.4 * min(1, abs(weight) / self._heaviest)) * thinning
            dash = (7, 3) if weight < 0 else None
            marks.append(
                Line(np.array([link.source, link.target]), run.colour, width, dash, role="weight")
            )
        if derivatives is not None:
            marks += self._flow(derivatives, moment)
        if not self._is_labelled:
            return marks + self._nodes
        tags = []
        for parameter, place, side in self._places():
            value = (
                run.trace.parameters[parameter]
                + "="
                + format_number(run.trace.values[row, parameter], 3)
            )
            tags.append(self.tag(signed(value), place, theme.model))
            if derivatives is not None:
                text = signed(format_number(derivatives[parameter], 2))
                tags.append(self.tag(text, place + np.array([0, 14 * side]), theme.derivative))
        return [
            *marks,
            *self._nodes,
            *clear_of(self._nodes, (tag.inside(self.cell.body) for tag in tags)),
        ]

    def _flow(self, derivatives: Floats, moment: Moment) -> list[Mark]:
        """Arrows that run from the output towards the input, longer for a larger derivative."""
        steepest = float(np.abs(derivatives).max()) or 1.0
        reach = 2.0 if moment.arrow > 0 else 2 * moment.tangent
        marks: list[Mark] = []
        for link in self._links:
            fraction = np.clip(reach - (not link.is_output), 0, 1)
            back = link.source - link.target
            length = float(np.hypot(*back))
            # Inside the diamond, because the numbers are outside it.
            inward = 1 if (link.source + link.target)[1] / 2 <= self._output[1] + 1 else -1
            beside = np.array([back[1], -back[0]]) / length * 7 * inward
            tail = link.target + back * (self._radius + 6) / length + beside
            size = fraction * (0.16 + 0.3 * np.sqrt(abs(derivatives[link.parameter]) / steepest))
            if link.is_output or len(self._links) <= _MOST_ARROWS:
                marks.append(
                    Arrow(
                        np.array([tail, tail + size * back]),
                        self.theme.derivative,
                        1.8,
                        role="flow",
                    )
                )
        return marks

    def _places(self) -> list[tuple[int, Floats, int]]:
        """Where each parameter's value goes, and how many lines below it its derivative goes."""
        middle, places = self._output[1], []
        for link in self._links:
            hidden, end = (
                (link.source, link.target) if link.is_output else (link.target, link.source)
            )
            side = 1 if hidden[1] > middle + 1 else -1
            if abs(hidden[1] - middle) < 1:
                # A level link has room only just above and just below itself.
                places.append((link.parameter, (hidden + end) / 2 + np.array([0, -10]), 2))
                continue
            slant = np.sign(end[0] - hidden[0]) * min(30, 0.6 * abs(hidden[1] - middle))
            places.append(
                (link.parameter, (hidden + end) / 2 + np.array([slant * 0.6, 30 * side]), side)
            )
        for number, centre in zip(self._numbers.hidden[:, -1], self._hidden, strict=True):
            side = 1 if centre[1] > middle + 1 else -1
            places.append((int(number), centre + np.array([0, (self._radius + 11) * side]), side))
        return [*places, (int(self._numbers.output_bias[0]), self._output + np.array([0, 44]), 1)]

    def _column(self, x: float, count: int) -> Floats:
        body = self.cell.body
        return np.column_stack(
            [np.full(count, x), body.top + body.height * (np.arange(count) + 0.5) / count]
        )
