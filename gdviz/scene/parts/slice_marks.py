"""How a slice of the loss is drawn: its curve, the dot, the tangent and the step."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.cell import Cell
from gdviz.scene.marks import Arrow, Dots, Label, Line, Mark, arrow_in
from gdviz.scene.parts.slice import Slice
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.scales import Scale
from gdviz.text.typeset import signed

NAMED_FROM = 0.5
"""The fraction of a tangent or a step that is drawn before its number appears."""
SHORTEST_ARROW = 7
"""Any shorter would hide behind the dot."""
_TANGENT_REACH = 0.26
"""To each side of the dot, as a fraction of the plot."""
_CURVE_POINTS = 61
_LANDING_RADIUS, _LONG_STEP = 3, 70
_ROUND_THE_DOT = sizes.DOT_RADIUS * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
_STOPS_ON_THE_WAY = 10


@dataclass(frozen=True)
class SliceMarks:
    cut: Slice
    axes: Axes
    cell: Cell
    _placed: dict[tuple[float, float | None], list[Label]] = field(default_factory=dict)

    @cached_property
    def point(self) -> Floats:
        """Where the dot is on the page."""
        return self.axes.at(self.cut.position, self.cut.height)

    @cached_property
    def is_in_view(self) -> bool:
        return bool(self.axes.box.grown(1).holds(self.point))

    def curve(self, colour: str, between: tuple[float, float] | None = None) -> Line:
        points = self._points(*between) if between else self._whole_curve
        return Line(points, colour, sizes.CURVE_WIDTH, role="curve", clip=self.axes.box)

    def ghost(self, colour: str) -> Line:
        return Line(self._whole_curve, colour, sizes.GHOST_WIDTH, role="ghost", clip=self.axes.box)

    def dot(self, colour: str, radius: float = sizes.DOT_RADIUS) -> Dots:
        rim = self.cell.theme.background
        return Dots(self.point, colour, radius, rim, role="dot", clip=self.axes.box)

    def gradient_on_page(self, derivative: float) -> float:
        across, up = self.axes.pixels_per_unit
        return float(derivative * up / across)

    def tangent(self, derivative: float, fraction: float = 1) -> list[Mark]:
        is_finite = np.isfinite(self.gradient_on_page(derivative))
        if not (fraction and self.is_in_view and is_finite) or self.cut.rests_at_corner:
            return []
        ends = self.point + np.outer([-fraction, fraction], self._downhill(derivative))
        colour, box = self.cell.theme.derivative, self.axes.box
        return [Line(ends, colour, sizes.CURVE_WIDTH, role="tangent", clip=box)]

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
        landing = self.axes.at(end, self.cut.heights([end])[0])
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
        if (derivative, move) not in self._placed:
            self._placed[derivative, move] = self._place_numbers(derivative, move, end or self)
        labels = self._placed[derivative, move]
        return [label for label in labels if label.role != "move" or arrow >= NAMED_FROM]

    def _place_numbers(
        self, derivative: float, move: float | None, end: "SliceMarks"
    ) -> list[Label]:
        if not (lines := self.tangent(derivative) + self.step(move or 0)):
            return []
        box = self.axes.box.grown(-2)
        strokes = (mark.points for mark in lines if isinstance(mark, Line | Arrow))
        way = (
            np.linspace(self.point, box.clamp(end.point), _STOPS_ON_THE_WAY)[:, None]
            + _ROUND_THE_DOT
        )
        ink = np.vstack([ink_of(self._whole_curve, *strokes, within=box), *way])
        slopes = self._derivative_places(derivative)
        if move is None:
            return clearest(slopes, box, ink)
        moves = self._move_places(move)
        if any(mark.role == "step" for mark in lines):
            placed = clearest(moves, box, ink)
            return clearest(slopes, box, ink, [label.box for label in placed]) + placed
        # A step with no arrow has its number under the derivative's.
        placed = clearest(slopes, box._replace(bottom=box.bottom - sizes.TAG_LINE), ink)
        under = [
            replace(moves[0], x=e.x, y=e.y + sizes.TAG_LINE + 1, align=e.align) for e in placed
        ]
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
        way = np.array([1, -rise]) / np.hypot(1, rise) * (1 if rise < 0 else -1)
        extent = min(box.width, 1.5 * box.height), box.height
        return np.asarray(way * _TANGENT_REACH / np.hypot(*way / extent))

    def _tip(self, move: float) -> Floats:
        across = min(max(move * self.axes.pixels_per_unit[0], -1e5), 1e5)
        return np.asarray(self.point + np.array([across, 0]))

    def _derivative_places(self, derivative: float) -> Iterator[Label]:
        """Under the tangent, where the curve has bent away, or else inside the bowl."""
        words, downhill = self.cell.words, self._downhill(derivative)
        outside, inside = ("left", "right") if derivative < 0 else ("right", "left")
        name = self.cut.problem.symbol(self.cut.parameter, words)
        text = words("tag.derivative", parameter=name, value=words.number(derivative))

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
        words, way = self.cell.words, "right" if move >= 0 else "left"
        text = words("tag.move", distance=signed(words.number(move)))
        tip = self.axes.box.clamp(self._tip(move))

        def at(point: Floats, gap: float, *sides: str) -> list[Label]:
            return beside(self.cell.tag(text, point, self.cell.theme.step, role="move"), gap, sides)

        is_long = abs(tip[0] - self.point[0]) > _LONG_STEP
        over = at((self.point + tip) / 2, 5, "above") if is_long else []
        return [*over, *at(tip, 9, way, f"above {way}", "above"), *at(tip, 24, "above")]
