"""The few things that a picture is made of, as plain data in design pixels."""

from dataclasses import KW_ONLY, dataclass, field

import numpy as np
from numpy.typing import NDArray

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.geometry import Box

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
BASELINE = 0.36
"""Below the middle of the capitals, in ems."""
_ABOVE_MIDDLE, BELOW_MIDDLE = 0.45, 0.55
"""How far a line of text reaches from the middle of its capitals, in ems."""
_SECOND_HEAD = 0.85


@dataclass(eq=False)
class Mark:
    """Never changed once it is made, so that frames can share it. `replace` gives another."""

    _: KW_ONLY
    role: str = ""
    """What it shows, such as "tangent"."""
    clip: Box | None = None
    opacity: float = 1


@dataclass(eq=False)
class Line(Mark):
    """A row of NaN lifts the pen."""

    points: Floats
    colour: str
    width: float = 2
    dash: tuple[float, float] | None = None


@dataclass(eq=False)
class Rules(Mark):
    """Level and upright hairlines, a row of x0, y0, x1, y1 each, set on whole pixels."""

    ends: list[tuple[float, float, float, float]]
    colour: str


@dataclass(eq=False)
class Shape(Mark):
    points: Floats
    fill: str
    edge: str | None = None
    codes: NDArray[np.uint8] | None = None
    """For holes or several parts, contourpy's code for each point: 1 moves, 2 draws, 79 closes."""


@dataclass(eq=False)
class Dots(Mark):
    """Each is whole, or absent if its centre is outside the clip."""

    points: Floats
    colour: str
    radius: float
    rim: str | None = None
    is_diamond: bool = False
    """The shape of whatever is held out."""


@dataclass(eq=False)
class Arrow(Mark):
    """From its first point to its second."""

    points: Floats
    colour: str
    width: float = sizes.ARROW_WIDTH


@dataclass(eq=False)
class Label(Mark):
    """One line of text. A `Typesetter` makes it, because it must be measured."""

    text: str
    ems: float
    """Its width at size 1."""
    x: float
    y: float
    """The middle of the capitals."""
    size: float
    colour: str
    align: float = LEFT
    """The fraction of the text that lies before the anchor."""
    bold: bool = False
    halo: str | None = None
    """The colour of a patch behind it, which hides the lines that pass."""
    upright: bool = True
    maths: bool = False

    @property
    def width(self) -> float:
        return self.ems * self.size

    @property
    def box(self) -> Box:
        size = self.size
        width, above, below = self.ems * size, _ABOVE_MIDDLE * size, BELOW_MIDDLE * size
        if self.upright:
            left = self.x - self.align * width
            return Box(left, self.y - above, left + width, self.y + below)
        bottom = self.y + self.align * width
        return Box(self.x - above, bottom - width, self.x + below, bottom)

    def at(self, x: float, y: float, align: float | None = None) -> "Label":
        """The same elsewhere. Placing tries many, and `replace` takes five times as long."""
        moved = object.__new__(Label)
        vars(moved).update(vars(self), x=x, y=y, align=self.align if align is None else align)
        return moved

    def inside(self, box: Box) -> "Label":
        """Moved as little as will bring it into the box."""
        if box.encloses(own := self.box):
            return self
        right = max(box.left - own.left, min(0, box.right - own.right))
        down = max(box.top - own.top, min(0, box.bottom - own.bottom))
        return self.at(self.x + right, self.y + down)


@dataclass
class Drawing:
    """Three layers. A layer made of the very same marks as in the last frame is not drawn again."""

    static: list[Mark] = field(default_factory=list)
    cached: list[Mark] = field(default_factory=list)
    """Changes now and then, such as the ghosts of earlier curves."""
    dynamic: list[Mark] = field(default_factory=list)

    def __add__(self, other: "Drawing") -> "Drawing":
        return Drawing(
            self.static + other.static, self.cached + other.cached, self.dynamic + other.dynamic
        )

    @property
    def marks(self) -> list[Mark]:
        return self.static + self.cached + self.dynamic


def segments(starts: Floats, ends: Floats) -> Floats:
    """The points of one `Line` that joins each start to its end."""
    points = np.empty((3 * len(starts), starts.shape[-1]))
    points[::3], points[1::3], points[2::3] = starts, ends, np.nan
    return points


def arrow_in(box: Box, ends: Floats, colour: str, role: str) -> list[Mark]:
    """One whose tip is out of the box has a second head on the way, to show where it is going."""
    arrow, (tail, tip) = Arrow(ends, colour, role=role, clip=box), ends
    if box.has(tip) or not box.has(tail):
        return [arrow]
    to_edge = min(abs(a / b) for a, b in zip(box.clamp(tip) - tail, tip - tail, strict=True) if b)
    part = np.array([tail, tail + _SECOND_HEAD * to_edge * (tip - tail)])
    return [arrow, Arrow(part, colour, role="direction", clip=box)]
