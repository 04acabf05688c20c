"""The simple shapes that a mark is made of, for every backend. It imports no matplotlib."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.marks import BASELINE, Arrow, Dots, Label, Line, Shape

DIAMOND_REACH = 1.25
"""In radii, for about the circle's area."""
EDGE_WIDTH = 1
HEAD_LENGTH = 3.6
"""Of an arrow, in its widths. The head is as wide as it is long."""
_RIM_WIDTH, HALO_MARGIN = 1.5, 1
_SHORTEST_ARROW = 1.5


def shaft_and_head(arrow: Arrow) -> list[Line | Shape]:
    """Both shrink with it, so a short arrow is never a blot."""
    # As complex numbers, which for two points are several times as quick as arrays.
    tail, tip = (complex(*point) for point in arrow.points.tolist())
    if not (length := abs(tip - tail)) > _SHORTEST_ARROW:
        return []
    head = min(HEAD_LENGTH * arrow.width, 0.55 * length)
    back = head * (tail - tip) / length
    neck, across = tip + back, -0.5j * back
    points = np.array([tail, neck, tip, neck + across, neck - across]).view(float).reshape(-1, 2)
    shaft, barbs, width = points[:2], points[2:], min(arrow.width, 0.45 * head)
    return [
        Line(shaft, arrow.colour, width, clip=arrow.clip, opacity=arrow.opacity),
        Shape(barbs, arrow.colour, clip=arrow.clip, opacity=arrow.opacity),
    ]


def centres_of(dots: Dots) -> Floats:
    centres = dots.points.reshape(-1, 2)
    return centres[dots.clip.grown(1).holds(centres)] if dots.clip else centres


def discs_of(dots: Dots) -> list[tuple[str, float]]:
    """The colour and the radius of any rim, and of the dot itself."""
    rim = [(dots.rim, dots.radius + _RIM_WIDTH)] if dots.rim else []
    return [*rim, (dots.colour, dots.radius)]


def halo_of(label: Label) -> list[Shape]:
    if not label.halo:
        return []
    return [Shape(label.box.grown(HALO_MARGIN).corners, label.halo, opacity=label.opacity)]


def baseline_start(label: Label) -> tuple[float, float]:
    before, drop = label.align * label.ems * label.size, BASELINE * label.size
    if label.upright:
        return label.x - before, label.y + drop
    return label.x + drop, label.y + before
