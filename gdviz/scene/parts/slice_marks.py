"""How a slice of the loss is drawn: its curve, the dot, the tangent and the step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.cell import Cell
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Arrow, Dots, Label, Line, Mark
from gdviz.scene.parts.slice import Slice
from gdviz.scene.typesetting import clear_of

_TANGENT_REACH = 0.55
"""To each side of the dot, as a fraction of the plot's height when the tangent is steep."""
_CURVE_WORK, _CURVE_POINTS = 3e6, (15, 61)
_NAMED_FROM = 0.6
"""The fraction of a tangent or a step that is drawn before its name appears."""
_STEEP, _FLAT = 2.5, 0.35
"""Slopes on the page at which the tangent's name needs another place."""
_LANDING_RADIUS, _SHORTEST_WITH_LANDING, _SHORTEST_NAMED, _LONG_STEP = 3, 7, 1.5, 55


@dataclass(frozen=True)
class SliceMarks:
    cut: Slice
    axes: Axes
    cell: Cell

    @cached_property
    def dot(self) -> Floats:
        return self.axes.at(self.cut.position, self.cut.heights([self.cut.position])[0])

    def curve(self, colour: str, between: tuple[float, float] | None = None) -> Line:
        low, high = between or (self.axes.x.low, self.axes.x.high)
        along = np.linspace(
            low, high, int(np.clip(_CURVE_WORK / self.cut.problem.cost, *_CURVE_POINTS))
        )
        if self.cut.problem.hessian is None:
            # A corner, as in |x|, could otherwise fall between two points and miss the dot.
            along = np.union1d(along, [np.clip(self.cut.position, low, high)])
        points = self.axes.at(along, self.cut.heights(along))
        return Line(points, colour, sizes.CURVE_WIDTH, role="curve", clip=self.axes.box)

    def at_the_dot(
        self, colour: str, tangent: float, arrow: float, *, named: bool = True
    ) -> list[Mark]:
        """`tangent` and `arrow` are how much of each is drawn so far."""
        box = self.axes.box
        if not box.grown(1).holds(self.dot):
            return (
                [self.cell.banner(self.cell.words("tag.off-chart"), box, colour)] if named else []
            )
        marks = self._step(arrow) if arrow > 0 else []
        marks += self._tangent(tangent) if tangent > 0 else []
        lines = [mark for mark in reversed(marks) if not isinstance(mark, Label)]
        names = (mark.inside(box.grown(-2)) for mark in marks if isinstance(mark, Label) and named)
        dot = Dots(self.dot, colour, sizes.DOT_RADIUS, self.cell.theme.background, role="dot")
        return [*lines, *clear_of([], names), dot]

    def _tangent(self, fraction: float) -> list[Mark]:
        axes, box, colour = self.axes, self.axes.box, self.cell.theme.derivative
        rise = self.cut.derivative * (axes.x.span / box.width) / (axes.y.span / box.height)
        if not np.isfinite(rise):
            return []
        side = 1 if rise < 0 else -1
        downhill = np.array([1, -rise]) / np.hypot(1, rise) * side
        reach = fraction * _TANGENT_REACH / np.hypot(*downhill / [box.width / 1.8, box.height])
        ends = self.dot + np.outer([-reach, reach], downhill)
        line = Line(ends, colour, sizes.LINE_WIDTH, role="tangent", clip=box)
        if fraction <= _NAMED_FROM:
            return [line]
        place, align = self._place_for_tangent_name(downhill, reach, rise)
        return [line, self.cell.tag(self.cell.words("tag.tangent"), place, colour, align)]

    def _place_for_tangent_name(
        self, downhill: Floats, reach: float, rise: float
    ) -> tuple[Floats, float]:
        """Under the downhill end, where the curve has bent away."""
        if abs(rise) < _FLAT:
            return self.dot + np.array([0, 17]), CENTRE
        side = 1 if rise < 0 else -1
        to_floor = (self.axes.box.bottom - 14 - self.dot[1]) / max(downhill[1], 1e-9)
        place = self.dot + downhill * min(reach, to_floor) + np.array([-7 * side, 4])
        if abs(rise) > _STEEP and reach < to_floor - sizes.TAG:
            return place + np.array([-3 * side, 7]), 0.85 if side > 0 else 0.15
        return place, RIGHT if side > 0 else LEFT

    def _step(self, fraction: float) -> list[Mark]:
        """An arrow along the parameter, and from its tip a drop to where the step lands."""
        if not self.cut.step:
            return []
        theme, box, (begin, end) = self.cell.theme, self.axes.box, self.cut.step
        before, after = self.cut.heights([begin, end])
        so_far = begin + fraction * (end - begin)
        tail, tip, landing = self.axes.at([begin, so_far, end], [before, before, after])
        length, side = abs(tip[0] - tail[0]), 1 if end > begin else -1
        marks: list[Mark] = [Arrow(np.array([tail, tip]), theme.step, role="step", clip=box)]
        if fraction == 1 and length > _SHORTEST_WITH_LANDING:
            marks += [
                Dots(
                    landing,
                    theme.background,
                    _LANDING_RADIUS,
                    theme.model,
                    role="landing",
                    clip=box,
                ),
                Line(np.array([tip, landing]), theme.step, sizes.GUIDE_WIDTH, (2, 2), clip=box),
            ]
        if fraction > _NAMED_FROM and length > _SHORTEST_NAMED:
            # The name stands over a long arrow, and beyond a short one.
            along = max(length + 5, 9) if length < _LONG_STEP else 14
            place, align = (tail[0] + side * along, tip[1] - 9), LEFT if side > 0 else RIGHT
            marks.append(self.cell.tag(self.cell.words("tag.step"), place, theme.step, align))
        return marks
