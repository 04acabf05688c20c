"""The sizes that the panels share, in design pixels: those of a 960x540 slide."""

from typing import NamedTuple


class BySize(NamedTuple):
    """On a page of normal height, and on a small one."""

    normal: float
    small: float


SLIDE = 960, 540
MARGIN, TOP_MARGIN, GAP = 16, 6, 18

# Text.
TITLE, COUNTER, SUBTITLE, FORMULA = BySize(21, 17), BySize(16, 14), 13.5, 18
HEADING, AXIS_NAME, NOTE, TAG, TICK = 15.5, 13.5, 13.5, 13.5, 12.5
TAG_INSET, TAG_LINE = 11, 16
"""From the edge of a plot to the middle of a tag that stands along it, and on to the next."""

# Lines.
GUIDE_WIDTH, GUIDE_DASH = 1.2, (4, 3)
"""For what is only a reference, such as the best fit."""
GHOST_WIDTH = 1.3
"""For where a curve or a line used to be."""
PATH_WIDTH, LINE_WIDTH, CURVE_WIDTH, ARROW_WIDTH, MODEL_WIDTH = 2, 2.2, 2.6, 2.8, 3.2

# Dots.
DOT_RADIUS, SHARED_DOT_RADIUS = 6, 4.5
"""The current point of a run that is alone, and of one among several."""

SHORTEST_ARROW = 7
"""Any shorter would hide behind the dot."""
NAMED_FROM = 0.5
"""The fraction of a tangent or a step that is drawn before its number appears."""
VISIBLE = 3
"""The least movement that a viewer notices."""
