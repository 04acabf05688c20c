"""A penalty on the contours: how far it pulls the minimum, and the creases that L1 makes."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.axes import Axes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Arrow, Dots, Line, Mark
from gdviz.scene.parts.plane import Plane
from gdviz.scene.theme import Theme

_RING_RADIUS, _PULL_WIDTH, _PULL_GAP, _CREASE_DASH = 3, 1.8, 8, (2, 3)


def unpenalised_ring(points: Floats, theme: Theme, clip: Box) -> Dots:
    return Dots(points, theme.background, _RING_RADIUS, theme.ink, role="unpenalised", clip=clip)


def pull_on(plane: Plane, axes: Axes) -> Floats | None:
    """From where the minimum would be with no penalty to where it is."""
    unpenalised = plane.context.trace.unpenalised_minimum
    if unpenalised is None or len(plane.minima) != 1:
        return None
    return axes.at(*np.array([unpenalised[plane.pair], plane.minima[0]]).T)


def penalty_marks(plane: Plane, axes: Axes) -> list[Mark]:
    theme, box, (x, y) = plane.context.cell.theme, axes.box, axes.at(0, 0)
    zeros = [[x, box.top], [x, box.bottom]], [[box.left, y], [box.right, y]]
    has_corner = plane.context.trace.problem.corner_slopes()[plane.pair] > 0
    marks: list[Mark] = [
        Line(ends, theme.muted, 1, _CREASE_DASH, role="zero", clip=box)
        for ends in np.array(zeros)[has_corner]
    ]
    if (pull := pull_on(plane, axes)) is None:
        return marks
    marks.append(unpenalised_ring(pull[0], theme, box))
    if (length := float(np.hypot(*(way := pull[1] - pull[0])))) > 3 * _PULL_GAP:
        ends = pull + np.outer([1, -1], way) * _PULL_GAP / length
        marks.append(Arrow(ends, theme.ink, _PULL_WIDTH, role="pull", clip=box))
    return marks
