"""The parabola's camera: an overview, then a few close-ups that follow the curve's bottom.

The bottom drifts further than the steps go, so a close-up that stood still would soon lose them.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdviz.render.geometry import ease
from gdviz.render.panels.slice import Slice
from gdviz.render.run import Run
from gdviz.render.scales import Scale
from gdviz.render.timeline import Moment, Timeline

_ZOOM_SECONDS, _LEAST_GAP, _LAST_CALL = 0.36, 0.8, 0.6
_ZOOM_BELOW = 0.34
"""Close in when the dot will never again be further out than this share of the half-width."""
_DOT_AT = 0.8
_FLOOR = 0.14
"""The share of a close-up's height that lies below the bottom."""


class View(NamedTuple):
    half_width: float
    height: float
    follows: bool


class Shot(NamedTuple):
    """Part of the way from one view to another. View 0 is the overview."""

    before: int
    after: int
    share: float = 1


@dataclass(frozen=True)
class Zoom:
    x: Scale
    y: Scale
    views: list[View]
    clocks: list[float]
    """When the move to each view begins."""
    timeline: Timeline

    @classmethod
    def plan(
        cls, run: Run, parameter: int, x: Scale, y: Scale, timeline: Timeline, close_in: bool
    ) -> "Zoom":
        zoom = cls(x, y, [View(x.span / 2, y.span, False)], [-math.inf], timeline)
        moments = [moment for moment in timeline.moments if not moment.ending]
        moments = moments[:: len(moments) // 150 + 1]
        if not (close_in and moments and run.trace.iterations):
            return zoom
        cuts = [Slice.at(run, parameter, moment) for moment in moments]
        anchors = [anchor(run, cut) for cut in cuts]
        reaches = [
            max(abs(place - middle) for place in (cut.position, *(cut.step or ())))
            for cut, middle in zip(cuts, anchors, strict=True)
        ]
        still_to_come = np.maximum.accumulate(reaches[::-1])[::-1]
        # When another parameter holds nearly all of the loss, the overview is a flat line.
        is_flat = np.ptp(cuts[0].heights(x.spread(9))) < 0.12 * y.span
        for moment, cut, middle, reach in zip(moments, cuts, anchors, still_to_come, strict=True):
            clock = moment.clock or 0
            is_due = clock >= zoom.clocks[-1] + _LEAST_GAP and clock < timeline.playing - _LAST_CALL
            # The first iteration is taught on the overview, where the whole curve is seen to move.
            is_due &= moment.time >= 1 and reach < _ZOOM_BELOW * zoom.views[-1].half_width
            if not (is_due or (is_flat and not clock)):
                continue
            half = reach / _DOT_AT
            left, floor, right = cut.heights([middle - half, middle, middle + half])
            height = max(abs(left - floor), abs(right - floor)) * 1.05 / (1 - _FLOOR)
            # Any closer, and the curve would be made of rounding errors.
            if half > 1e-10 * abs(middle) and height > 1e-11 * abs(floor) and height > 0:
                zoom.views.append(View(half, height, True))
                zoom.clocks.append(clock or -math.inf)
        return zoom

    def shot(self, moment: Moment) -> Shot:
        clock = self.timeline.clock_at(moment.time) if moment.clock is None else moment.clock
        view = int(np.searchsorted(self.clocks, clock, side="right")) - 1
        if moment.ending and self.clocks[1:2] != [-math.inf]:
            return Shot(view, 0, ease(moment.ending)) if view and moment.ending < 1 else Shot(0, 0)
        share = 1 if moment.clock is None else (clock - self.clocks[view]) / _ZOOM_SECONDS
        return Shot(view - 1, view, ease(share)) if share < 1 else Shot(view, view)

    def scales(self, shot: Shot, middle: float, floor: float) -> tuple[Scale, Scale]:
        """The sizes change by equal factors while the bottom glides across the panel."""
        if shot.before == shot.after == 0:
            return self.x, self.y
        ends = [self.views[shot.before], self.views[shot.after]]
        weights = np.array([1 - shot.share, shot.share])
        width, height = np.exp(weights @ np.log([(2 * v.half_width, v.height) for v in ends]))
        overview = float(self.x.share(middle)), float(self.y.share(floor))
        across, up = weights @ [(0.5, _FLOOR) if view.follows else overview for view in ends]
        left, bottom = middle - across * width, floor - up * height
        return Scale(left, left + width), Scale(bottom, bottom + height)


def anchor(run: Run, cut: Slice) -> float:
    """What a close-up keeps in the middle: a parabola's bottom, or else the final value."""
    bottom = cut.bottom()
    return float(run.trace.values[-1, cut.parameter]) if bottom is None else bottom
