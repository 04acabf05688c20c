"""Illustrations that lead from the parabola to the bowl, and from the bowl to its contours."""

from dataclasses import replace
from itertools import chain

import numpy as np

from gdviz.lesson.illustrations.illustration import Illustration
from gdviz.lesson.illustrations.views import map_of, retitled, round_the_minimum
from gdviz.lesson.slide import Slide
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Line, Mark
from gdviz.scene.naming import in_a_sentence
from gdviz.scene.panels.surface import SurfacePanel
from gdviz.scene.parts.camera import Camera
from gdviz.scene.parts.slice import Slice
from gdviz.scene.parts.slice_marks import SliceMarks
from gdviz.scene.scales import Scale

_PARABOLAS, _PARABOLA_POINTS, _EARLIER = 9, 80, 0.45


def _bare(surface: SurfacePanel) -> list[Mark]:
    """Its heading, floor and rulers."""
    return [
        mark
        for mark in retitled(surface, "bowl.heading")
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
            SurfacePanel(round_the_minimum(self.contexts[1])),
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
        style = self.theme.faint(self.theme.error, _EARLIER), sizes.GHOST_WIDTH
        self._earlier = [self._parabolas(each, *style) for each in self._intercepts]

    def cached(self, progress: float) -> list[Mark]:
        surface, (done, filled) = self._surface, self.fractions(progress)
        marks = surface.relief.marks(surface.camera, filled, with_mesh=False) if filled else []
        return [*marks, *chain.from_iterable(self._earlier[: int(done * (_PARABOLAS - 1)) + 1])]

    def marks(self, progress: float) -> list[Mark]:
        theme, (done, _) = self.theme, self.fractions(progress)
        now = self._intercepts[0] + done * (self._intercepts[-1] - self._intercepts[0])
        other = in_a_sentence(self.trace, 1, self.words)
        note = self.words("parabola.held", other=other, value=self.words.number(now))
        return [*self._parabolas(now, theme.error, sizes.CURVE_WIDTH), *self._cell.note(note)]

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
        self._map = map_of(self.contexts[1])
        left, right = map(round_the_minimum, self.contexts)
        self._left = SurfacePanel(left)
        self._right = SurfacePanel(right, self._left.relief)
        self._rings = [self._left.relief.ring(loss) for loss in self._map.map.contours.losses]
        self.static = _bare(self._left) + self._left.relief.marks(
            self._left.camera, with_mesh=False
        )
        self._left_rings = self._drawn_rings(self._left.camera)
        outline, (x, y) = self._right.relief.extent, self._right.view
        on_map = self._map.axes.at(x.value(outline[:, 0] + 0.5), y.value(outline[:, 1] + 0.5))
        self._boxes = np.array([Box.around(self._right.camera.at(outline)), Box.around(on_map)])
        """Where the bowl lies before it turns, and after."""

    def marks(self, progress: float) -> list[Mark]:
        ringed, turned = self.fractions(progress)
        marks = self._left_rings[: int(ringed * len(self._rings))]
        if turned == 1:
            return marks + retitled(self._map, "map.heading")
        if not turned:
            return marks
        camera = self._camera(turned)
        turning = self._right.relief.marks(camera, with_mesh=False)
        return marks + turning + self._drawn_rings(camera)

    def _camera(self, turned: float) -> Camera:
        """It ends straight overhead, with the bowl just where it lies on the map."""
        first, (begin, end) = self._right.camera, self._boxes
        box = Box(*begin + turned * (end - begin))
        elevation = first.elevation + turned * (90 - first.elevation)
        camera = Camera((1 - turned) * first.azimuth, elevation, first.rise)
        extent = Box.around(camera.at(self._right.relief.extent))
        unit = np.array([box.width / extent.width, box.height / extent.height])
        return replace(camera, unit=unit, origin=box.centre - unit * extent.centre)

    def _drawn_rings(self, camera: Camera) -> list[Mark]:
        style = self.theme.error, sizes.GHOST_WIDTH
        return [Line(camera.at(ring), *style, role="ring") for ring in self._rings]
