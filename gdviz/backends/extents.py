"""The box outside which a mark changes no pixel."""

from functools import lru_cache

from gdviz.backends.glyphs import pieces
from gdviz.backends.primitives import (
    DIAMOND_REACH,
    EDGE_WIDTH,
    HALO_MARGIN,
    HEAD_LENGTH,
    baseline_start,
    discs_of,
)
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Arrow, Dots, Label, Line, Mark, Rules, Shape

_NOWHERE = Box(0, 0, 0, 0)


def extent(mark: Mark, font: str | None) -> Box:
    """In design pixels, before edges are smoothed or set on whole pixels. It may hold NaN."""
    match mark:
        case Label():
            return _of_label(mark, font)
        case Rules() if mark.ends:
            across = [x for rule in mark.ends for x in rule[::2]]
            down = [y for rule in mark.ends for y in rule[1::2]]
            return Box(min(across), min(down), max(across), max(down)).grown(1)
        case Dots() if mark.points.size:
            _, radius = discs_of(mark)[0]
            return Box.around(mark.points.reshape(-1, 2)).grown(DIAMOND_REACH * radius)
        case Line() if mark.points.size:
            return _within(Box.around(mark.points).grown(mark.width / 2), mark.clip)
        case Arrow():
            return _within(Box.around(mark.points).grown(HEAD_LENGTH * mark.width / 2), mark.clip)
        case Shape() if mark.points.size:
            return _within(Box.around(mark.points).grown(EDGE_WIDTH / 2), mark.clip)
    return _NOWHERE


def _of_label(label: Label, font: str | None) -> Box:
    (x, y), size = baseline_start(label), label.size
    start, below, end, above = _ink(label.text, label.bold, label.maths, font)
    if label.upright:
        ink = Box(x + size * start, y - size * above, x + size * end, y - size * below)
    else:
        ink = Box(x - size * above, y - size * end, x - size * below, y - size * start)
    if not label.halo:
        return ink
    halo = label.box.grown(HALO_MARGIN)
    return Box(*map(min, ink[:2], halo[:2]), *map(max, ink[2:], halo[2:]))


@lru_cache(maxsize=512)
def _ink(text: str, bold: bool, maths: bool, font: str | None) -> Box:
    """In ems, with y up."""
    x = start = below = end = above = 0.0
    for piece in pieces(text, bold, maths, font):
        left, low, right, high = piece.ink
        start, end = min(start, x + left), max(end, x + right)
        below, above, x = min(below, low), max(above, high), x + piece.width
    return Box(start, below, end, above)


def _within(box: Box, clip: Box | None) -> Box:
    if clip is None:
        return box
    return Box(*map(max, clip[:2], box[:2]), *map(min, clip[2:], box[2:]))
