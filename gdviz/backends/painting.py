"""How each kind of mark is drawn."""

from functools import lru_cache, singledispatch

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from gdviz.backends.pen import Pen
from gdviz.backends.primitives import (
    DIAMOND_REACH,
    EDGE_WIDTH,
    baseline_start,
    centres_of,
    discs_of,
    halo_of,
    shaft_and_head,
)
from gdviz.scene.marks import Arrow, Dots, Label, Line, Mark, Rules, Shape

_CIRCLE = Path.unit_circle()
_DIAMOND = Path(DIAMOND_REACH * np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]]), closed=True)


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
        path = Path(np.concatenate([shape.points, shape.points[:1]]), closed=True)
    else:
        path = Path(shape.points, shape.codes)
    pen.draw(
        path,
        fill=shape.fill,
        stroke=shape.edge,
        width=EDGE_WIDTH,
        clip=shape.clip,
        opacity=shape.opacity,
    )


@paint.register
def _dots(dots: Dots, pen: Pen) -> None:
    centres, outline = centres_of(dots), _DIAMOND if dots.is_diamond else _CIRCLE
    codes = _repeated_codes(outline, len(centres))
    for colour, radius in discs_of(dots):
        vertices = centres[:, None] + radius * np.asarray(outline.vertices)
        pen.draw(Path(vertices.reshape(-1, 2), codes), fill=colour, opacity=dots.opacity)


@lru_cache(maxsize=64)
def _repeated_codes(outline: Path, count: int) -> NDArray[np.uint8]:
    return np.tile(np.asarray(outline.codes, np.uint8), count)


@paint.register
def _arrow(arrow: Arrow, pen: Pen) -> None:
    for part in shaft_and_head(arrow):
        paint(part, pen)


@paint.register
def _label(label: Label, pen: Pen) -> None:
    for halo in halo_of(label):
        _shape(halo, pen)
    pen.write(label, pen.lettering(*baseline_start(label), label.size, label.upright))
