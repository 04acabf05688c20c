"""How a slice of the loss is drawn: its curve, the dot, the tangent and the step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.axes import Axes
from gdviz.scene.labels import CENTRE, LEFT, RIGHT, Label, clear_of, tag
from gdviz.scene.marks import Arrow, Dots, Line, Mark
from gdviz.scene.panels.slice import Slice
from gdviz.scene.theme import Theme

_TANGENT_REACH = 0.55
"""To each side of the dot, as a share of the plot's height when the tangent is steep."""


@dataclass(frozen=True)
class SliceMarks:
    cut: Slice
    axes: Axes
    theme: Theme

    @cached_property
    def dot(self) -> Floats:
        return self.axes.at(self.cut.position, self.cut.heights([self.cut.position])[0])

    def curve(self, colour: str, between: tuple[float, float] | None = None) -> Line:
        low, high = between or (self.axes.x.low, self.axes.x.high)
        along = np.linspace(low, high, int(np.clip(3e6 / self.cut.problem.cost, 15, 61)))
        if self.cut.problem.hessian is None:
            # A corner, as in |x|, could otherwise fall between two points and miss the dot.
            along = np.union1d(along, [np.clip(self.cut.position, low, high)])
        points = self.axes.at(along, self.cut.heights(along))
        return Line(points, colour, 2.4, role="curve", clip=self.axes.box)

    def at_the_dot(
        self, colour: str, tangent: float, arrow: float, *, named: bool = True
    ) -> list[Mark]:
        """`tangent` and `arrow` are how much of each is drawn so far."""
        theme, box = self.theme, self.axes.box
        if not box.grown(1).holds(self.dot):
            gone = tag("off the chart", (box.centre[0], box.top + 10), colour, theme)
            return [gone.within(box.width)] if named else []
        marks = self._step(arrow) if self.cut.step and arrow > 0 else []
        marks += self._tangent(tangent) if tangent > 0 else []
        names = (mark.inside(box.grown(-2)) for mark in marks if isinstance(mark, Label) and named)
        dot = Dots(self.dot, colour, 5.5, theme.background, role="dot")
        return [
            *(mark for mark in marks[::-1] if not isinstance(mark, Label)),
            *clear_of([], names),
            dot,
        ]

    def _tangent(self, fraction: float) -> list[Mark]:
        axes, box, colour = self.axes, self.axes.box, self.theme.derivative
        rise = self.cut.derivative * (axes.x.span / box.width) / (axes.y.span / box.height)
        if not np.isfinite(rise):
            return []
        downhill = np.array([1, -rise]) / np.hypot(1, rise) * (1 if rise < 0 else -1)
        reach = fraction * _TANGENT_REACH / np.hypot(*downhill / [box.width / 1.8, box.height])
        line = Line(
            self.dot + np.outer([-reach, reach], downhill), colour, 2.2, role="tangent", clip=box
        )
        # The name goes under the downhill end, where the curve has bent away.
        room = (box.bottom - 14 - self.dot[1]) / max(downhill[1], 1e-9)
        place = self.dot + downhill * min(reach, room) + np.array([-7 if rise < 0 else 7, 4])
        align = RIGHT if rise < 0 else LEFT
        if abs(rise) > 2.5 and reach < room - 12:
            place, align = place + np.array([-3 if rise < 0 else 3, 7]), 0.85 if rise < 0 else 0.15
        if abs(rise) < 0.35:
            place, align = self.dot + np.array([0, 17]), CENTRE
        return (
            [line, tag("tangent", place, colour, self.theme, align)] if fraction > 0.6 else [line]
        )

    def _step(self, fraction: float) -> list[Mark]:
        assert self.cut.step
        theme, box, (begin, end) = self.theme, self.axes.box, self.cut.step
        height, lower = self.cut.heights([begin, end])
        tail, tip, landing = self.axes.at(
            [begin, begin + fraction * (end - begin), end], [height, height, lower]
        )
        length, side = abs(tip[0] - tail[0]), 1 if end > begin else -1
        marks: list[Mark] = [Arrow(np.array([tail, tip]), theme.step, role="step", clip=box)]
        if fraction == 1 and length > 7:
            marks.append(Dots(landing, theme.background, 3, theme.model, role="landing", clip=box))
            marks.append(Line(np.array([tip, landing]), theme.step, 1.2, (2, 2), clip=box))
        if fraction > 0.6 and length > 1.5:
            place = tail[0] + side * (max(length + 5, 9) if length < 55 else 14), tip[1] - 9
            marks.append(tag("step", place, theme.step, theme, LEFT if side > 0 else RIGHT))
        return marks
