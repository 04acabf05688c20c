"""Illustrations that lead from the parabola to the bowl, and from the bowl to its contours."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.lesson.illustrations.illustration import Illustration, WithSamples
from gdviz.lesson.script import Slide
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Dots, Label, Line, Mark
from gdviz.scene.naming import in_a_sentence
from gdviz.scene.panels.contour import ContourPanel
from gdviz.scene.panels.panel import Panel
from gdviz.scene.panels.surface import SurfacePanel
from gdviz.scene.parts.camera import Camera
from gdviz.scene.parts.slice import Slice
from gdviz.scene.parts.slice_marks import SliceMarks
from gdviz.scene.placement import beside, clearest
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_PARABOLAS, _PARABOLA_POINTS, _RING_POINTS, _EARLIER = 9, 80, 120, 0.45
_ROUND_THE_MINIMUM = np.array([1.7, 1.25])
"""How far the bowl reaches each way, in multiples of the distance from the start."""
_RING_SIZE = 0.8
"""Of the largest that the map has room for. It is also at most half way to the start."""


def _round_the_minimum(context: PanelContext) -> PanelContext:
    """With a view that has every side of the bowl, and not only the one that is descended."""
    trace = context.trace
    goal = trace.values[-1] if trace.minimum is None else trace.minimum
    typical, way = trace.problem.typical_sizes(), np.abs(trace.values[0] - goal)
    most = typical * (float((way / typical).max()) or 1.0)
    halves = _ROUND_THE_MINIMUM * np.maximum(way, most / 2)
    if trace.settings.is_scaled:
        halves = _ROUND_THE_MINIMUM.min() * most
    x, y = (Scale(middle - half, middle + half) for middle, half in zip(goal, halves, strict=True))
    return replace(context, view=(x, y))


def _map_of(context: PanelContext) -> ContourPanel:
    """Of the whole bowl, which is drawn round if it is."""
    context = _round_the_minimum(context)
    if context.view and context.trace.settings.is_scaled:
        axes = context.cell.axes(*context.view).with_units(np.ones(2))
        context = replace(context, view=(axes.x, axes.y))
    return ContourPanel(context, with_close_up=False)


def _retitled(panel: Panel, key: str) -> list[Mark]:
    kept = [mark for mark in panel.static if mark.role not in ("heading", "aside")]
    return panel.cell.heading(panel.words(key)) + kept


def _bare(surface: SurfacePanel) -> list[Mark]:
    """Its heading, floor and rulers."""
    return [
        mark
        for mark in _retitled(surface, "bowl.heading")
        if mark.role in ("heading", "note", "floor") or mark.role[:2] in ("x ", "y ", "z ")
    ]


class Bowl(Illustration):
    """A parabola for one intercept after another, each also laid in its place in the bowl."""

    seconds, plots = 7.0, 2
    moves = ((0, 0.6), (0.7, 0.74))

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self._cell, self._surface = (
            self.contexts[0].cell,
            SurfacePanel(_round_the_minimum(self.contexts[1])),
        )
        (x, y), start = self._surface.view, self.visual.begin[1]
        self._intercepts = np.linspace(start, 2 * y.middle - start, _PARABOLAS)
        if np.ptp(self._intercepts) < y.span / 4:
            self._intercepts = np.linspace(start, y.high, _PARABOLAS)
        top = self._surface.relief.highest
        self._axes = self._cell.axes(x, Scale(-0.05 * top, top))
        loss, name = self._surface.loss_name, self.trace.problem.label(0, self.words)
        self.static = [
            *self._cell.heading(self.words("parabola.heading", loss=loss, parameter=name)),
            *self._cell.rulers(
                self._axes, (self._surface.axis_name(0, self._axes.box.width), loss)
            ),
            *_bare(self._surface),
        ]

    def marks(self, progress: float) -> list[Mark]:
        surface, theme, (done, filled) = self._surface, self.theme, self.fractions(progress)
        now = self._intercepts[0] + done * (self._intercepts[-1] - self._intercepts[0])
        marks = surface.relief.marks(surface.camera, filled, with_mesh=False) if filled else []
        for intercept in self._intercepts[: int(done * (_PARABOLAS - 1)) + 1]:
            marks += self._parabolas(
                intercept, theme.faint(theme.error, _EARLIER), sizes.GHOST_WIDTH
            )
        other = in_a_sentence(self.trace, 1, self.words)
        note = self.words("parabola.held", other=other, value=self.words.number(now))
        return [
            *marks,
            *self._parabolas(now, theme.error, sizes.CURVE_WIDTH),
            *self._cell.note(note),
        ]

    def _parabolas(self, intercept: float, colour: str, width: float) -> list[Mark]:
        """The flat one, and the same in the bowl."""
        cut = Slice(self.trace.problem, np.array([0, intercept]), 0)
        flat = replace(SliceMarks(cut, self._axes, self._cell).curve(colour), width=width)
        slopes = self._axes.x.spread(_PARABOLA_POINTS)
        points = self._surface.relief.at(np.column_stack([slopes, np.full_like(slopes, intercept)]))
        points[points[:, 2] > 1] = np.nan
        return [flat, Line(self._surface.camera.at(points), colour, width, role="slice")]


class Contours(Illustration):
    """Rings go round the bowl, and a copy of it turns until it is seen from above."""

    seconds, plots = 7.0, 2
    moves = ((0, 0.22), (0.35, 0.75))

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self._map = _map_of(self.contexts[1])
        self._left, self._right = (SurfacePanel(_round_the_minimum(each)) for each in self.contexts)
        self._rings = [self._left.relief.ring(loss) for loss in self._map.map.contours.losses]
        self.static = _bare(self._left) + self._left.relief.marks(
            self._left.camera, with_mesh=False
        )

    def marks(self, progress: float) -> list[Mark]:
        ringed, turned = self.fractions(progress)
        marks = self._drawn_rings(self._left.camera, int(ringed * len(self._rings)))
        if turned == 1:
            return marks + _retitled(self._map, "map.heading")
        if not turned:
            return marks
        camera = self._camera(turned)
        turning = self._right.relief.marks(camera, with_mesh=False)
        return marks + turning + self._drawn_rings(camera, len(self._rings))

    def _camera(self, turned: float) -> Camera:
        """It ends straight overhead, with the bowl just where it lies on the map."""
        first, outline = self._right.camera, self._right.relief.extent
        x, y = self._right.view
        corners = self._map.axes.at(x.value(outline[:, 0] + 0.5), y.value(outline[:, 1] + 0.5))
        begin, end = (np.array(Box.around(each)) for each in (first.at(outline), corners))
        box = Box(*begin + turned * (end - begin))
        elevation = first.elevation + turned * (90 - first.elevation)
        camera = Camera((1 - turned) * first.azimuth, elevation, first.rise)
        extent = Box.around(camera.at(outline))
        unit = np.array([box.width / extent.width, box.height / extent.height])
        return replace(camera, unit=unit, origin=box.centre - unit * extent.centre)

    def _drawn_rings(self, camera: Camera, count: int) -> list[Mark]:
        style = self.theme.error, sizes.GHOST_WIDTH
        return [Line(camera.at(ring), *style, role="ring") for ring in self._rings[:count]]


class Tour(WithSamples):
    """From the start to a ring, once round it, and on to the minimum."""

    seconds, plots, still_at = 9.0, 2, 0.58
    moves = ((0.05, 0.17), (0.27, 0.72), (0.86, 0.98))

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self._map = _map_of(self.contexts[1])
        self._goal = self.trace.values[-1] if self.trace.minimum is None else self.trace.minimum
        self._axes_of_ring = self._ring_axes()
        self._ring = self._on_ring(np.linspace(0, 1, _RING_POINTS))
        self.plot_samples([self.visual.begin, *self._ring[::6]])
        self.static += [
            mark for mark in _retitled(self._map, "map.heading") if mark.role != "level"
        ]

    def marks(self, progress: float) -> list[Mark]:
        theme, axes, begin = self.theme, self._map.axes, self.visual.begin
        set_out, turned, arrived = self.fractions(progress)
        values = self._on_ring(np.array([turned]))[0]
        values += (1 - set_out) * (begin - values)
        values += arrived * (self._goal - values)
        point, loss = axes.at(*values), self.words.amount(float(self.trace.problem.loss(values)))
        text = self.words("slide.loss-note", loss=self.fit.loss_name, value=loss)
        tag = self._map.cell.tag(text, point, theme.error, role="loss")
        taken = [mark.box for mark in self.static if isinstance(mark, Label)]
        tags = clearest(
            beside(tag, 12, ["below", "above", "left", "right"]), axes.box, np.empty((0, 2)), taken
        )
        so_far = axes.at(*self._ring[: int(turned * _RING_POINTS)].T)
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
        round_a_circle = np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])
        return np.asarray(self._goal + round_a_circle @ self._axes_of_ring)


class Path(WithSamples):
    """The iterations that were worked through, once more, on the map."""

    seconds, plots = 4.0, 2
    moves = ((0.05, 0.45),)

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self._map = ContourPanel(self.contexts[1], with_close_up=False)
        self.plot_samples(list(self.trace.values[: self.visual.row + 1]))
        self.static += _retitled(self._map, "map.heading")

    def marks(self, progress: float) -> list[Mark]:
        moment = Moment(self.fractions(progress)[0] * self.visual.row)
        return self.model(self.run.position(moment)) + self._map.map.marks(moment)
