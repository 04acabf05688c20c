"""The sizes that the panels share, in design pixels: those of a 960x540 slide."""

from typing import NamedTuple


class BySize(NamedTuple):
    """On a page of normal height, and on a small one."""

    normal: float
    small: float


SLIDE = 960, 540
MARGIN, TOP_MARGIN, GAP = 20, 10, 18

# Text.
TITLE, COUNTER, SUBTITLE = BySize(22, 18), BySize(16, 14), 13.5
HEADING, AXIS_NAME = 14.5, 13
TICK = NOTE = TAG = 12
TAG_INSET = 10
"""From the edge of a plot to the middle of a tag that stands along it."""

# Lines.
GUIDE_WIDTH, GUIDE_DASH = 1.2, (4, 3)
"""For what is only a reference, such as the best fit."""
PATH_WIDTH, LINE_WIDTH, CURVE_WIDTH, ARROW_WIDTH, MODEL_WIDTH = 1.8, 2.2, 2.4, 2.6, 3

# Dots.
DOT_RADIUS, SHARED_DOT_RADIUS = 5.5, 4.5
"""The current point of a run that is alone, and of one among several."""
