"""Whether a path needs a close-up on the contours, and of what."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import ranges_to_end
from gdviz.scene.axes import Axes
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, View

_SPECK, _UNSEEN = 0.08, 1e-3
"""Fractions of the plot between which a part of the path is worth a closer look."""
_WANDERING = 6
"""The end of a path matters if it is this many times as long as it is wide, as with batches."""
_BEFORE_THE_CALM, _DECAYING_SPECK = 8, 0.25
"""Under a decay, the wandering to show is from this early on, and may be this wide."""
_LEAD_IN = 1.8
"""The close-up is this many times as wide as that end, to show the path coming in."""


class CloseUp(NamedTuple):
    first: int
    """The row from which the path is within it."""
    view: View


def close_up(run: Run, pair: list[int], axes: Axes, *, is_about_calming: bool) -> CloseUp | None:
    """Of a whole path that is only a speck, or of an end that wanders about in one."""
    values = run.values_in_view[:, pair]
    fractions = values / [axes.x.span, axes.y.span]
    extents = ranges_to_end(fractions).max(axis=1)
    first, late, speck = 0, len(values) // 2, _SPECK
    lead_in = _LEAD_IN
    if is_about_calming:
        late, speck, lead_in = len(values) // _BEFORE_THE_CALM, _DECAYING_SPECK, 1
    if extents[0] > _SPECK:
        length = np.hypot(*np.diff(fractions[late:], axis=0).T).sum()
        if not (_UNSEEN < extents[late] < speck and length > _WANDERING * extents[late]):
            return None
        first = int((extents <= lead_in * extents[late]).argmax())
    elif extents[0] < _UNSEEN:
        return None
    x, y = (
        Scale.around(values[first:, n], 0.12, extents[first] * scale.span)
        for n, scale in enumerate((axes.x, axes.y))
    )
    return CloseUp(int(run.kept_rows[first]), (x, y))
