"""Where a name goes: near its thing, inside the plot, and clear of lines and other names."""

from collections.abc import Iterable, Sequence

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Label

_SIDES = {
    "above": (0, -1, CENTRE),
    "below": (0, 1, CENTRE),
    "right": (1, 0, LEFT),
    "left": (-1, 0, RIGHT),
    "above right": (0.7, -0.7, LEFT),
    "above left": (-0.7, -0.7, RIGHT),
    "below right": (0.7, 0.7, LEFT),
    "below left": (-0.7, 0.7, RIGHT),
}
_CLEARANCE, _SPACING, _MOST_POINTS, _KEY_MARGIN = 2, 4, 4000, 5
_OVERLAP_COST, _PUSH_COST = 1000, 0.4
"""Against a cost of 1 for each point covered: of covering text, and of each pixel pushed."""
NO_INK = np.empty((0, 2))


def beside(label: Label, gap: float, sides: Iterable[str] = _SIDES) -> list[Label]:
    """A label that stands on a point, moved to each of these sides of it."""
    moved = []
    for across, down, align in map(_SIDES.__getitem__, sides):
        x, y = label.x + across * gap, label.y + down * (gap + label.size / 2)
        moved.append(label.at(x, y, align))
    return moved


def clearest(
    candidates: Iterable[Label], within: Box, ink: Floats = NO_INK, taken: Sequence[Box] = ()
) -> list[Label]:
    """The first of those that cover the least `ink`; none if every one would cover other text."""
    best, least = [], float(_OVERLAP_COST)
    for candidate in candidates:
        label = candidate.inside(within)
        box = label.box.grown(_CLEARANCE)
        if box.width > within.width + 2 * _CLEARANCE or box.overlaps_any(taken):
            continue
        pushed = abs(label.x - candidate.x) + abs(label.y - candidate.y)
        covered = np.count_nonzero(box.holds(ink)) if len(ink) else 0
        cost = min(covered + _PUSH_COST * pushed, _OVERLAP_COST - 1)
        if cost < least:
            best, least = [label], cost
        if not least:
            break
    return best


def ink_of(*lines: Floats, within: Box) -> Floats:
    """Points all along the lines, a few pixels apart. A row of NaN lifts the pen."""
    starts = np.concatenate([line[:-1] for line in lines])
    ways = np.concatenate([line[1:] for line in lines]) - starts
    # Far ends are cut short along the line, so that the part in view keeps its direction.
    lengths = np.fmax(np.hypot(ways[:, 0], ways[:, 1]), 0)
    reach = np.minimum(lengths, 2 * (within.width + within.height))
    counts = np.ceil(reach / max(_SPACING, reach.sum() / _MOST_POINTS)).astype(int)
    which = np.arange(len(counts)).repeat(counts)
    along = (np.arange(len(which)) - (counts.cumsum() - counts)[which]) / counts[which]
    fractions = along * reach[which] / lengths[which]
    # `take` and `compress` pick rows several times faster than indexing does.
    between = starts.take(which, axis=0) + fractions[:, None] * ways.take(which, axis=0)
    points = np.concatenate([between, *lines])
    return points.compress(within.holds(points), axis=0)


def round_the_edge(label: Label, plot: Box) -> list[Label]:
    """Places for a key: along the top of the plot, and then along its bottom."""
    room = plot.grown(-_KEY_MARGIN)
    across = room.left, room.centre[0], room.right
    return [label.at(x, y).inside(room) for y in (room.top, room.bottom) for x in across]
