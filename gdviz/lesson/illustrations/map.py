"""Illustrations with the map of contours beside the samples."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.lesson.illustrations.illustration import WithSamples
from gdviz.lesson.illustrations.views import map_of, retitled
from gdviz.lesson.slide import Slide
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Line, Mark
from gdviz.scene.panels.contour import ContourPanel
from gdviz.scene.placement import beside, clearest
from gdviz.scene.timeline import Moment

_RING_POINTS = 120
_RING_SIZE = 0.8
"""Of the largest that the map has room for. It is also at most half way to the start."""


class Tour(WithSamples):
    """From the start to a ring, once round it, and on to the minimum."""

    seconds, plots, still_at = 9.0, 2, 0.58
    moves = ((0.05, 0.17), (0.27, 0.72), (0.86, 0.98))

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self._map = map_of(self.contexts[1])
        self._goal = self.trace.values[-1] if self.trace.minimum is None else self.trace.minimum
        self._axes_of_ring = self._ring_axes()
        ring = self._on_ring(np.linspace(0, 1, _RING_POINTS))
        self._ring_on_page = self._map.axes.at(*ring.T)
        self.plot_samples([self.visual.begin, *ring[::6]])
        self.static += [mark for mark in retitled(self._map, "map.heading") if mark.role != "level"]
        self._taken = [mark.box for mark in self.static if isinstance(mark, Label)]

    def marks(self, progress: float) -> list[Mark]:
        theme, axes, begin = self.theme, self._map.axes, self.visual.begin
        set_out, turned, arrived = self.fractions(progress)
        values = self._on_ring(np.array(turned))
        values += (1 - set_out) * (begin - values)
        values += arrived * (self._goal - values)
        point, loss = axes.point(*values), self.words.amount(float(self.trace.problem.loss(values)))
        text = self.words("slide.loss-note", loss=self.fit.loss_name, value=loss)
        tag = self._map.cell.tag(text, point, theme.error, role="loss")
        places = beside(tag, 12, ["below", "above", "left", "right"])
        tags = clearest(places, axes.box, taken=self._taken)
        so_far = self._ring_on_page[: int(turned * _RING_POINTS)]
        return [
            *self.model(values),
            Line(so_far, theme.error, sizes.CURVE_WIDTH, role="ring", clip=axes.box),
            Dots(point, theme.model, sizes.DOT_RADIUS, theme.background, role="dot"),
            *tags,
        ]

    def _ring_axes(self) -> Floats:
        """Two half-axes of a contour that fits on the map, the first towards the start."""
        hessian, (x, y) = self.trace.problem.hessian, (self._map.axes.x, self._map.axes.y)
        assert hessian is not None
        spans = np.array([x.span, y.span])
        eigenvalues, directions = np.linalg.eigh(hessian * np.outer(spans, spans))
        if not eigenvalues[0] > 1e-12 * eigenvalues[1]:
            return np.zeros((2, 2))  # A trough has no rings.
        halves = (directions / np.sqrt(eigenvalues)).T * spans
        along = np.linalg.solve(halves.T, self.visual.begin - self._goal)
        cosine, sine = along / np.hypot(*along) if along.any() else (1, 0)
        room = np.minimum(self._goal - [x.low, y.low], [x.high, y.high] - self._goal).clip(0)
        size = min(_RING_SIZE * (room / np.hypot(*halves)).min(), np.hypot(*along) / 2 or np.inf)
        return np.asarray(size * np.array([[cosine, sine], [-sine, cosine]]) @ halves)

    def _on_ring(self, turns: Floats) -> Floats:
        round_a_circle = np.array([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)]).T
        return np.asarray(self._goal + round_a_circle @ self._axes_of_ring)


class Path(WithSamples):
    """The iterations that were worked through, once more, on the map."""

    seconds, plots = 4.0, 2
    moves = ((0.05, 0.45),)

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self._map = ContourPanel(self.contexts[1], with_close_up=False)
        self.plot_samples(list(self.trace.values[: self.visual.row + 1]))
        self.static += retitled(self._map, "map.heading")

    def marks(self, progress: float) -> list[Mark]:
        moment = Moment(self.fractions(progress)[0] * self.visual.row)
        return self.model(self.run.position(moment)) + self._map.map.marks(moment)
