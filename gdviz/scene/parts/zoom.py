"""The parabola's camera: an overview, then a few close-ups that follow the curve's bottom.

The bottom drifts further than the steps go, so a close-up that stood still would soon lose them.
"""

from typing import NamedTuple

import numpy as np

from gdviz.scene.geometry import ease
from gdviz.scene.parts.camera import CameraMove, Schedule
from gdviz.scene.parts.slice import Slice
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment, Timeline

_ZOOM_BELOW = 0.34
"""Close in when the dot will never again be further out than this fraction of the half-width."""
_FLAT = 0.25
"""A curve that fills less of the overview's height is shown close up from start to end."""
_DOT_AT = 0.8
_FLOOR = 0.14
"""The fraction of a close-up's height that lies below the bottom."""


class Extent(NamedTuple):
    half_width: float
    height: float


class Zoom:
    def __init__(self, x: Scale, y: Scale, timeline: Timeline) -> None:
        self.x, self.y = x, y
        self.views = [Extent(x.span / 2, y.span)]
        """The first is the overview."""
        self._schedule = Schedule(timeline)
        self._is_flat = False

    def plan_close_ups(self, run: Run, parameter: int) -> None:
        moments = self._schedule.candidates()
        if not (moments and run.trace.iterations):
            return
        cuts = [Slice.at(run, parameter, moment) for moment in moments]
        anchors = [anchor(run, cut) for cut in cuts]
        reaches = [
            max(abs(place - middle) for place in (cut.position, *(cut.step or ())))
            for cut, middle in zip(cuts, anchors, strict=True)
        ]
        still_to_come = np.maximum.accumulate(reaches[::-1])[::-1]
        # When another parameter holds nearly all of the loss, the overview is a flat line.
        depth = np.ptp(cuts[0].heights(self.x.spread(9))) / self.y.span
        self._is_flat = bool(depth < _FLAT)
        for moment, cut, middle, reach in zip(moments, cuts, anchors, still_to_come, strict=True):
            is_due = (
                self._schedule.is_free(moment) and reach < _ZOOM_BELOW * self.views[-1].half_width
            )
            if not (is_due or (self._is_flat and not moment.clock)):
                continue
            half = reach / _DOT_AT
            left, floor, right = cut.heights([middle - half, middle, middle + half])
            height = max(abs(left - floor), abs(right - floor)) * 1.05 / (1 - _FLOOR)
            # Any closer, and the curve would be made of rounding errors.
            if half > 1e-10 * abs(middle) and height > 1e-11 * abs(floor) and height > 0:
                self.views.append(Extent(half, height))
                self._schedule.add(moment)

    def move(self, moment: Moment) -> CameraMove:
        move = self._schedule.move(moment)
        if not moment.ending or self._is_flat:
            return move
        return (
            CameraMove(move.after, 0, ease(moment.ending))
            if move.after and moment.ending < 1
            else CameraMove(0, 0)
        )

    def scales(self, move: CameraMove, middle: float, floor: float) -> tuple[Scale, Scale]:
        """The sizes change by equal factors while the bottom glides across the panel."""
        ends, weights = [move.before, move.after], np.array([1 - move.fraction, move.fraction])
        sizes = [(2 * self.views[n].half_width, self.views[n].height) for n in ends]
        width, height = np.exp(weights @ np.log(sizes))
        overview = float(self.x.fraction(middle)), float(self.y.fraction(floor))
        across, up = weights @ [(0.5, _FLOOR) if n else overview for n in ends]
        left, bottom = middle - across * width, floor - up * height
        return Scale(left, left + width), Scale(bottom, bottom + height)


def anchor(run: Run, cut: Slice) -> float:
    """What a close-up keeps in the middle: a parabola's bottom, or else the final value."""
    bottom = cut.bottom()
    return float(run.trace.values[-1, cut.parameter]) if bottom is None else bottom
