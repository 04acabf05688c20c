"""The few things that a picture is made of. A mark is plain data that knows how to draw itself."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, field

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from gdviz.arrays import Floats
from gdviz.scene.geometry import Box
from gdviz.scene.pen import Pen

_CIRCLE = Path.unit_circle()


@dataclass(eq=False)
class Mark(ABC):
    _: KW_ONLY
    role: str = ""
    """What it shows, such as "tangent"."""
    clip: Box | None = None
    opacity: float = 1

    @abstractmethod
    def draw(self, pen: Pen) -> None: ...


@dataclass(eq=False)
class Line(Mark):
    """A row of NaN lifts the pen."""

    points: Floats
    colour: str
    width: float = 2
    dash: tuple[float, float] | None = None

    def draw(self, pen: Pen) -> None:
        pen.draw(
            Path(self.points),
            stroke=self.colour,
            width=self.width,
            dash=self.dash,
            clip=self.clip,
            opacity=self.opacity,
        )


@dataclass(eq=False)
class Rules(Mark):
    """Level and upright hairlines, a row of x0, y0, x1, y1 each, set on whole pixels."""

    ends: list[tuple[float, float, float, float]]
    colour: str

    def draw(self, pen: Pen) -> None:
        snapped = np.array([[pen.snapped(each, 1) for each in rule] for rule in self.ends])
        codes = np.tile([Path.MOVETO, Path.LINETO], len(self.ends))
        path = Path(snapped.reshape(-1, 2), codes)
        pen.draw(path, stroke=self.colour, width=pen.crisp(1), opacity=self.opacity)


@dataclass(eq=False)
class Shape(Mark):
    points: Floats
    fill: str
    edge: str | None = None
    codes: NDArray[np.uint8] | None = None
    """For a shape with holes or several parts, matplotlib's path codes."""

    def draw(self, pen: Pen) -> None:
        closed = self.codes is None
        points = np.vstack([self.points, self.points[:1]]) if closed else self.points
        path = Path(points, self.codes, closed=closed)
        pen.draw(
            path, fill=self.fill, stroke=self.edge, width=1, clip=self.clip, opacity=self.opacity
        )


@dataclass(eq=False)
class Dots(Mark):
    points: Floats
    colour: str
    radius: float
    rim: str | None = None

    def draw(self, pen: Pen) -> None:
        centres = self.points.reshape(-1, 2)
        # A dot is whole or absent: half of one at the frame would look like a fault.
        centres = centres[self.clip.grown(1).holds(centres)] if self.clip else centres
        codes = np.tile(np.asarray(_CIRCLE.codes), len(centres))
        for colour, radius in ((self.rim, self.radius + 1.5), (self.colour, self.radius)):
            if colour:
                vertices = centres[:, None] + radius * np.asarray(_CIRCLE.vertices)
                pen.draw(Path(vertices.reshape(-1, 2), codes), fill=colour, opacity=self.opacity)


@dataclass(eq=False)
class Arrow(Mark):
    """Its head shrinks with it, so a short arrow is never a blot."""

    points: Floats
    colour: str
    width: float = 2.6

    def draw(self, pen: Pen) -> None:
        tail, tip = self.points
        length = float(np.hypot(*(tip - tail)))
        if not length > 1.5:
            return
        head = min(3.6 * self.width, 0.55 * length)
        along = (tip - tail) / length
        neck, across = tip - head * along, 0.5 * head * np.array([-along[1], along[0]])
        width = min(self.width, 0.45 * head)
        Line(np.array([tail, neck]), self.colour, width, clip=self.clip, opacity=self.opacity).draw(
            pen
        )
        barbs = np.array([tip, neck + across, neck - across])
        Shape(barbs, self.colour, clip=self.clip, opacity=self.opacity).draw(pen)


@dataclass
class Drawing:
    """Three layers. A layer made of the very same marks as in the last frame is not drawn again."""

    static: list[Mark] = field(default_factory=list)
    cached: list[Mark] = field(default_factory=list)
    """Changes now and then, such as the axes of a view that zooms."""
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
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
