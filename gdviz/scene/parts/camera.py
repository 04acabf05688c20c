"""When a panel's camera moves from one of its views to the next."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gdviz.scene.geometry import ease
from gdviz.scene.timeline import Moment, Timeline

_MOVE_SECONDS, _LEAST_GAP, _LAST_CALL = 0.36, 0.85, 0.6
"""Seconds: that a move takes, between two moves, and from the last move to the end."""
_MOST_CANDIDATES = 150


class CameraMove(NamedTuple):
    """Part of the way from one view to another."""

    before: int
    after: int
    fraction: float = 1


@dataclass
class Schedule:
    timeline: Timeline
    clocks: list[float] = field(default_factory=lambda: [-math.inf])
    """When the move to each view begins."""

    def candidates(self) -> list[Moment]:
        moments = [moment for moment in self.timeline.moments if not moment.ending]
        return moments[:: len(moments) // _MOST_CANDIDATES + 1]

    def is_free(self, moment: Moment) -> bool:
        """The first iteration is taught in the first view, and each view must last a while."""
        is_in_time = moment.clock is not None and (
            self.clocks[-1] + _LEAST_GAP <= moment.clock < self.timeline.playing - _LAST_CALL
        )
        return is_in_time and moment.time >= 1

    def add(self, moment: Moment) -> None:
        self.clocks.append(moment.clock or -math.inf)

    def move(self, moment: Moment) -> CameraMove:
        clock = self.timeline.clock_at(moment.time) if moment.clock is None else moment.clock
        view = int(np.searchsorted(self.clocks, clock, side="right")) - 1
        fraction = (
            1 if moment.clock is None or not view else (clock - self.clocks[view]) / _MOVE_SECONDS
        )
        return (
            CameraMove(view - 1, view, ease(fraction)) if fraction < 1 else CameraMove(view, view)
        )
