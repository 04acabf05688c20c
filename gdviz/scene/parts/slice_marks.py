"""How a slice of the loss is drawn: its curve, the dot, the tangent and the step."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.cell import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import LEFT, Arrow, Dots, Label, Line, Mark, arrow_in
from gdviz.scene.naming import move_text
from gdviz.scene.parts.slice import Slice
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.run import Update
from gdviz.scene.scales import Scale
from gdviz.scene.sizes import NAMED_FROM, SHORTEST_ARROW

_TANGENT_REACH = 0.26
"""To each side of the dot, as a fraction of the plot."""
_CURVE_POINTS = 61
_LANDING_RADIUS, _LONG_STEP = 3, 70
_STEADY_INDENT, _STEADY_REACH = 28, 90
"""From the plot's left, and from the dot."""
_ROUND_THE_DOT = sizes.DOT_RADIUS * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
_ON_THE_WAY = np.linspace(0, 1, 10)[:, None, None]


class SliceMarks:
    def __init__(self, cut: Slice, axes: Axes, cell: Cell) -> None:
        self.cut, self.axes, self.cell = cut, axes, cell
        self.point = axes.point(cut.position, cut.height)
        """Where the dot is on the page."""
        self.is_in_view = axes.box.grown(1).has(self.point)

    @keeps_last
    def curve(self, colour: str, between: tuple[float, float] | None = None) -> Line:
        points = self._points(*between) if between else self._whole_curve
        return Line(points, colour, sizes.CURVE_WIDTH, role="curve", clip=self.axes.box)

    @keeps_last
    def ghost(self, colour: str) -> Line:
        return Line(self._whole_curve, colour, sizes.GHOST_WIDTH, role="ghost", clip=self.axes.box)

    @keeps_last
    def dot(self, colour: str, radius: float = sizes.DOT_RADIUS) -> Dots:
        rim = self.cell.theme.background
        return Dots(self.point, colour, radius, rim, role="dot", clip=self.axes.box)

    def gradient_on_page(self, derivative: float) -> float:
        across, up = self.axes.pixels_per_unit.tolist()
        return float(derivative * up / across)

    @keeps_last
    def tangent(self, derivative: float, fraction: float = 1, opacity: float = 1) -> list[Mark]:
        is_finite = math.isfinite(self.gradient_on_page(derivative))
        if not (fraction and self.is_in_view and is_finite) or self.cut.rests_at_corner:
            return []
        half = fraction * self._downhill(derivative)
        ends = np.array([self.point - half, self.point + half])
        style = self.cell.theme.derivative, sizes.CURVE_WIDTH
        return [Line(ends, *style, role="tangent", clip=self.axes.box, opacity=opacity)]

    @keeps_last
    def step(self, move: float, fraction: float = 1, *, lands: bool = True) -> list[Mark]:
        """An arrow along the parameter and, if it `lands` on this curve, a drop to that place."""
        theme, box, tip = self.cell.theme, self.axes.box, self._tip(move)
        if not (fraction and self.is_in_view and abs(tip[0] - self.point[0]) >= SHORTEST_ARROW):
            return []
        ends = np.array([self.point, self._tip(fraction * move)])
        arrow = arrow_in(box, ends, theme.step, "step")
        if not (lands and fraction == 1):
            return arrow
        end = self.cut.position + move
        landing = self.axes.point(end, self.cut.moved_to(end).height)
        return [
            Line(np.array([tip, landing]), theme.step, sizes.GUIDE_WIDTH, (2, 3), clip=box),
            Dots(landing, theme.background, _LANDING_RADIUS, theme.model, role="landing", clip=box),
            *arrow,
        ]

    def numbers(
        self,
        derivative: float,
        move: float | None,
        tangent: float = 1,
        arrow: float = 1,
        end: "SliceMarks | None" = None,
    ) -> list[Label]:
        """The tangent's and the arrow's, clear of the dot on its way to `end`.

        They are placed for the finished marks, so as to stay put.
        """
        if tangent < NAMED_FROM:
            return []
        labels = self._place_numbers(derivative, move, tuple((end or self).point.tolist()))
        return [label for label in labels if label.role != "move" or arrow >= NAMED_FROM]

    @keeps_last
    def _place_numbers(
        self, derivative: float, move: float | None, end: tuple[float, ...]
    ) -> list[Label]:
        if not (lines := self.tangent(derivative) + self.step(move or 0)):
            return []
        box = self.axes.box.grown(-2)
        strokes = (mark.points for mark in lines if isinstance(mark, Line | Arrow))
        way = self.point + _ON_THE_WAY * (box.clamp(np.array(end)) - self.point) + _ROUND_THE_DOT
        ink = np.concatenate([ink_of(self._whole_curve, *strokes, within=box), way.reshape(-1, 2)])
        slopes = self._derivative_places(derivative)
        if move is None:
            return clearest(slopes, box, ink)
        moves = self._move_places(move)
        if any(mark.role == "step" for mark in lines):
            placed = clearest(moves, box, ink)
            return clearest(slopes, box, ink, [label.box for label in placed]) + placed
        # A step with no arrow has its number under the derivative's.
        slopes = chain(self._steady_place(derivative, box), slopes)
        placed = clearest(slopes, box._replace(bottom=box.bottom - sizes.TAG_LINE), ink)
        under = [moves[0].at(e.x, e.y + sizes.TAG_LINE + 1, e.align) for e in placed]
        return placed + clearest(under + moves, box, ink, [label.box for label in placed])

    @cached_property
    def _whole_curve(self) -> Floats:
        return self._points(self.axes.x.low, self.axes.x.high)

    def _points(self, low: float, high: float) -> Floats:
        along = Scale(low, high).spread(_CURVE_POINTS)
        if self.cut.problem.hessian is None:
            # A corner, as in |x|, could otherwise fall between two points and miss the dot.
            corners = [self.cut.position, 0] if self.cut.problem.has_l1 else [self.cut.position]
            along = np.union1d(along, np.clip(corners, low, high))
        return self.axes.at(along, self.cut.quick_heights(along))

    def _downhill(self, derivative: float) -> Floats:
        """From the dot to the tangent's lower end."""
        rise, box = self.gradient_on_page(derivative), self.axes.box
        across, down = (1, -rise) if rise < 0 else (-1, rise)
        reach = math.hypot(across / min(box.width, 1.5 * box.height), down / box.height)
        return np.array([across / reach * _TANGENT_REACH, down / reach * _TANGENT_REACH])

    def _tip(self, move: float) -> Floats:
        x, y = self.point.tolist()
        return np.array([x + min(max(move * self.axes.pixels_per_unit.item(0), -1e5), 1e5), y])

    def numbers_along(self, plot: Box, update: Update) -> list[Label]:
        """The same numbers, along the bottom of a plot."""
        theme, x, y = self.cell.theme, plot.centre[0], plot.bottom - sizes.TAG_INSET
        text, above = self._derivative_text(update.derivative), (x, y - sizes.TAG_LINE)
        derivative = self.cell.tag(text, above, theme.derivative, role="derivative")
        text = move_text(-update.step, self.cell.words)
        move = self.cell.tag(text, (x, y), theme.step, role="move")
        pairs = (derivative, update.tangent), (move, update.arrow)
        fit = self.cell.typesetter.fit
        return [fit(tag, plot.width, smallest=0) for tag, drawn in pairs if drawn >= NAMED_FROM]

    def _derivative_text(self, derivative: float) -> str:
        words = self.cell.words
        name = self.cut.problem.symbol(self.cut.parameter, words)
        return words("tag.derivative", parameter=name, value=words.number(derivative))

    def _steady_place(self, derivative: float, box: Box) -> list[Label]:
        """On the floor, if that is near: there the number stays put while the dot creeps along."""
        place = box.left + _STEADY_INDENT, box.bottom - sizes.TAG_LINE - sizes.TAG_INSET
        text, colour = self._derivative_text(derivative), self.cell.theme.derivative
        tag = self.cell.tag(text, place, colour, role="derivative").at(*place, LEFT)
        return [tag] if math.dist(tag.box.centre, self.point) < _STEADY_REACH else []

    def _derivative_places(self, derivative: float) -> Iterator[Label]:
        """Under the tangent, where the curve has bent away, or else inside the bowl."""
        text, downhill = self._derivative_text(derivative), self._downhill(derivative)
        outside, inside = ("left", "right") if derivative < 0 else ("right", "left")

        def at(along: float, gap: float, *sides: str) -> list[Label]:
            point = self.point + along * downhill
            tag = self.cell.tag(text, point, self.cell.theme.derivative, role="derivative")
            return beside(tag, gap, sides)

        yield from at(0, 11, "below", f"below {outside}")
        yield from at(0.5, 7, "below", f"below {outside}")
        yield from at(1, 5, "below", f"below {outside}")
        yield from at(-0.4, 8, inside, f"above {inside}")
        yield from at(0.6, 10, inside)
        yield from at(0, 14, outside, f"below {inside}")
        yield from at(0, 28, "below", "above")

    def _move_places(self, move: float) -> list[Label]:
        text, way = move_text(move, self.cell.words), "right" if move >= 0 else "left"
        tip = self.axes.box.clamp(self._tip(move))

        def at(point: Floats, gap: float, *sides: str) -> list[Label]:
            return beside(self.cell.tag(text, point, self.cell.theme.step, role="move"), gap, sides)

        is_long = abs(tip[0] - self.point[0]) > _LONG_STEP
        over = at((self.point + tip) / 2, 5, "above") if is_long else []
        return [*over, *at(tip, 9, way, f"above {way}", "above"), *at(tip, 24, "above")]
