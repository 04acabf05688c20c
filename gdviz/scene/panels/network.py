"""The network as a diagram: its weights, and the derivatives flowing back along them."""

from functools import lru_cache

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.errors import GdvizError
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Arrow, Label, Line, Mark, segments
from gdviz.scene.naming import name_of
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.diagram import Connection, Diagram
from gdviz.scene.parts.diagram_numbers import DiagramNumbers
from gdviz.scene.parts.responses import Responses
from gdviz.scene.placement import clearest
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_FEW_LINKS = 24
_THINNEST_LINK, _LINK_RANGE, _NEGATIVE_DASH, _CROWDED, _FAINTEST = 0.8, 3.4, (7, 3), 0.45, 0.4
_GRADES, _ALONG_A_LINK = 6, (0.3, 0.5, 0.7)
_FINEST_GRADES = 256
"""A link's width and an arrow's length keep 8 bits. Less cannot be seen, so the mark is kept."""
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
        self._parameters = np.array([each.parameter for each in diagram.connections])
        self._numbers = None
        if diagram.is_labelled:
            self._numbers = DiagramNumbers(diagram, self.cell, self.trace.parameters)
        self._ends = np.array([each.ends for each in diagram.connections])
        self._links = lru_cache(maxsize=2 * _FEW_LINKS)(self._line_for)
        self._node_names = self._responses.names if self._responses else []
        self._link_names = [] if diagram.is_labelled else self._names()
        self._heaviest = float(np.abs(self._run.landmarks).max()) or 1.0
        in_view = self.trace.derivatives[: self._run.rows_in_view]
        self._steepest = float(np.abs(in_view).max(initial=0)) or 1.0
        links = self._links_with_arrows(np.abs(in_view).sum(axis=0))
        self._tails_and_backs = [self._tail_and_back(each) for each in links]
        self._arrows = lru_cache(maxsize=2 * len(links))(self._arrow_for)
        self._arrow_layers, self._arrow_parameters = np.array(
            [(each.layer, each.parameter) for each in links]
        ).T
        wordings = self._notes() if context.annotated else [name_of(self._run, words)]
        title, aside = words("network.heading"), words("network.flow")
        self.static = [
            *self.cell.heading(title, aside, colour=self.theme.derivative),
            *self.cell.note(*wordings),
            *(self._responses.static if self._responses else []),
        ]

    def cached(self, moment: Moment) -> list[Mark]:
        """A crowd of links changes only when one of them passes to another grade."""
        return self._links_and_nodes(self._run.own(moment).time)[0] if self._is_crowded else []

    def dynamic(self, moment: Moment) -> list[Mark]:
        run, now = self._run, self._run.own(moment)
        links, nodes = self._links_and_nodes(now.time)
        links = [] if self._is_crowded else links
        if run.is_over(now):
            return links + nodes
        flow = self._flow(run.row(now), 1 if now.arrow > 0 else now.tangent)
        return [*links, *flow, *nodes, *self._link_names]

    @keeps_last
    def _links_and_nodes(self, time: float) -> tuple[list[Mark], list[Mark]]:
        run, moment = self._run, Moment(time)
        values = run.position(moment)
        nodes = self._responses.at(values) if self._responses else list(self._nodes)
        if self._numbers:
            derivatives = None if run.is_over(moment) else run.trace.derivatives[run.row(moment)]
            tags = self._numbers.at(values, derivatives)
            nodes += clear_of(self._nodes, (tag.inside(self.cell.body) for tag in tags))
        return self._weights(values), nodes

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
        weights = values[self._parameters]
        grades = _GRADES if self._is_crowded else _FINEST_GRADES
        heaviness = np.rint(grades * np.minimum(1, np.abs(weights) / self._heaviest)).tolist()
        is_below_zero = (weights < 0).tolist()
        drawn = np.flatnonzero((weights != 0) | (not self.trace.problem.has_l1))
        groups: dict[tuple[int, float, bool], list[int]] = {}
        for n in drawn.tolist():
            # A crowd is drawn in a few grades, each as one line.
            key = 0 if self._is_crowded else n, heaviness[n] / grades, is_below_zero[n]
            groups.setdefault(key, []).append(n)
        return [self._links(tuple(links), *key[1:]) for key, links in sorted(groups.items())]

    def _line_for(self, links: tuple[int, ...], heaviness: float, is_negative: bool) -> Line:
        points, colour = self._ends[links[0]], self._run.colour
        width = _THINNEST_LINK + _LINK_RANGE * heaviness
        if self._is_crowded:
            points, width = segments(*self._ends[list(links)].swapaxes(0, 1)), _CROWDED * width
            colour = self.theme.faint(colour, _FAINTEST + (1 - _FAINTEST) * heaviness)
        return Line(points, colour, width, _NEGATIVE_DASH if is_negative else None, role="weight")

    def _names(self) -> list[Label]:
        """On the links whose updates the table writes out."""
        tags: list[Label] = []
        for link in (e for e in self._diagram.connections if e.parameter in self.context.tabled):
            source, target = link.ends
            name, places = (
                self.trace.parameters[link.parameter],
                source + np.outer(_ALONG_A_LINK, target - source),
            )
            candidates = (
                self.cell.tag(name, at, self.theme.ink, role="link name", size=sizes.TICK)
                for at in places
            )
            taken = [*self._diagram.boxes, *(each.box for each in (*tags, *self._node_names))]
            tags += clearest(candidates, self.cell.body, taken=taken)
        return tags

    @keeps_last
    def _flow(self, row: int, grown: float) -> list[Mark]:
        """Arrows that run from the output towards the input, longer for a larger derivative."""
        derivatives = self.trace.derivatives[row, self._arrow_parameters]
        fractions, powers = np.frexp(np.sqrt(np.abs(derivatives) / self._steepest))
        steepness = np.ldexp(np.rint(_FINEST_GRADES * fractions) / _FINEST_GRADES, powers)
        lengths = _LEAST_FLOW + _FLOW_RANGE * np.fmin(1, steepness)
        if grown < 1:
            # The output layer's arrows grow first.
            layers = len(self._diagram.columns) - 1
            lengths *= (layers * grown - (layers - 1 - self._arrow_layers)).clip(0, 1)
        return [self._arrows(*each) for each in enumerate(lengths.tolist())]

    def _arrow_for(self, number: int, length: float) -> Arrow:
        tail, back = self._tails_and_backs[number]
        ends = np.array([tail, tail + length * back])
        return Arrow(ends, self.theme.derivative, sizes.PATH_WIDTH, role="flow")

    def _tail_and_back(self, connection: Connection) -> tuple[Floats, Floats]:
        """Where its arrow starts, and the way back along the whole link."""
        diagram, (source, target) = self._diagram, connection.ends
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
        return target + back * gaps[0] / length + beside * gaps[1], back

    def _links_with_arrows(self, steepness: Floats) -> list[Connection]:
        """Among many, those into the output, and the steepest over the run into each other unit."""
        links, last = self._diagram.connections, len(self._diagram.columns) - 2
        if not self._is_crowded:
            return links
        hidden = sorted((e for e in links if e.layer < last), key=lambda e: steepness[e.parameter])
        return [
            *{(e.layer, e.unit): e for e in hidden}.values(),
            *(e for e in links if e.layer == last),
        ]
