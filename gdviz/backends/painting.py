"""How each kind of mark is drawn."""

from functools import lru_cache, singledispatch

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from gdviz.backends.pen import Pen
from gdviz.scene.marks import BASELINE, Arrow, Dots, Label, Line, Mark, Rules, Shape

_CIRCLE = Path.unit_circle()
_DIAMOND = Path(1.25 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]]), closed=True)
"""Of about the circle's area."""
_RIM_WIDTH, _HALO_MARGIN = 1.5, 1
_SHORTEST_ARROW = 1.5


@singledispatch
def paint(mark: Mark, pen: Pen) -> None:
    raise TypeError(f"{type(mark).__name__} is not a kind of mark that can be drawn.")


@paint.register
def _line(line: Line, pen: Pen) -> None:
    pen.draw(
        Path(line.points),
        stroke=line.colour,
        width=line.width,
        dash=line.dash,
        clip=line.clip,
        opacity=line.opacity,
    )


@paint.register
def _rules(rules: Rules, pen: Pen) -> None:
    snapped = np.array([[pen.snapped(each, 1) for each in rule] for rule in rules.ends])
    codes = np.tile([Path.MOVETO, Path.LINETO], len(rules.ends))
    path = Path(snapped.reshape(-1, 2), codes)
    pen.draw(path, stroke=rules.colour, width=pen.crisp(1), opacity=rules.opacity)


@paint.register
def _shape(shape: Shape, pen: Pen) -> None:
    if shape.codes is None:
        path = Path(np.vstack([shape.points, shape.points[:1]]), closed=True)
    else:
        path = Path(shape.points, shape.codes)
    pen.draw(
        path, fill=shape.fill, stroke=shape.edge, width=1, clip=shape.clip, opacity=shape.opacity
    )


@paint.register
def _dots(dots: Dots, pen: Pen) -> None:
    centres = dots.points.reshape(-1, 2)
    if dots.clip:
        centres = centres[dots.clip.grown(1).holds(centres)]
    outline = _DIAMOND if dots.is_diamond else _CIRCLE
    codes = _repeated_codes(outline, len(centres))
    for colour, radius in ((dots.rim, dots.radius + _RIM_WIDTH), (dots.colour, dots.radius)):
        if colour:
            vertices = centres[:, None] + radius * np.asarray(outline.vertices)
            pen.draw(Path(vertices.reshape(-1, 2), codes), fill=colour, opacity=dots.opacity)


@lru_cache(maxsize=64)
def _repeated_codes(outline: Path, count: int) -> NDArray[np.uint8]:
    return np.tile(np.asarray(outline.codes, np.uint8), count)


@paint.register
def _arrow(arrow: Arrow, pen: Pen) -> None:
    """Its head and its shaft shrink with it, so a short arrow is never a blot."""
    tail, tip = arrow.points
    length = float(np.hypot(*(tip - tail)))
    if not length > _SHORTEST_ARROW:
        return
    head = min(3.6 * arrow.width, 0.55 * length)
    along = (tip - tail) / length
    neck, across = tip - head * along, 0.5 * head * np.array([-along[1], along[0]])
    shaft, width = np.array([tail, neck]), min(arrow.width, 0.45 * head)
    _line(Line(shaft, arrow.colour, width, clip=arrow.clip, opacity=arrow.opacity), pen)
    barbs = np.array([tip, neck + across, neck - across])
    _shape(Shape(barbs, arrow.colour, clip=arrow.clip, opacity=arrow.opacity), pen)


@paint.register
def _label(label: Label, pen: Pen) -> None:
    before, drop = label.align * label.ems * label.size, BASELINE * label.size
    start = (
        (label.x - before, label.y + drop) if label.upright else (label.x + drop, label.y + before)
    )
    place = pen.lettering(*start, label.size, label.upright)
    if label.halo:
        _shape(Shape(label.box.grown(_HALO_MARGIN).corners, label.halo, opacity=label.opacity), pen)
    pen.write(label, place)
