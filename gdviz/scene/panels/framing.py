"""The fit panel's y axis: wide enough for a far-off first guess, then closing in on the samples."""

from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Floats
from gdviz.problems import Logistic, Network
from gdviz.scene.panels.camera import CameraMove, Schedule
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment, Timeline

_CLOSE_IN_BELOW, _SETTLE_BELOW = 0.42, 0.66
"""Shares of the current view: for a view on the way, and for the last one."""
_MARGIN = 0.07


class Framing:
    def __init__(self, runs: Sequence[Run], timeline: Timeline, x: Floats) -> None:
        """The model is kept in view at these rows of `x`."""
        data = runs[0].trace.data
        assert data is not None
        self.schedule = Schedule(timeline)
        if isinstance(runs[0].trace.problem, Logistic):
            self.views = [Scale(-0.08, 1.08)]
            return
        self._x = x
        self._observed = np.array([data.y.min(), data.y.max()])
        moments = [Moment(0), *self.schedule.candidates(), Moment(timeline.iterations)]
        heights = np.array([self._range(runs, moment) for moment in moments])
        # An overshoot may leave the frame; it must not squash everything else.
        reach = np.ptp(heights[0]) or abs(heights[0, 0])
        # A few samples can give up room to a network's hidden units; a cloud of them cannot.
        has_units = isinstance(runs[0].trace.problem, Network) and len(data) <= 10
        heights = heights.clip(
            *(heights[0] + np.array([-reach, reach]) * (3 if has_units else 0.5))
        )
        lows, highs = (
            np.minimum.accumulate(heights[::-1, 0])[::-1],
            np.maximum.accumulate(heights[::-1, 1])[::-1],
        )
        self.views = [Scale.around([lows[0], highs[0]], _MARGIN)]
        for moment, low, high in zip(moments, lows, highs, strict=True):
            view = Scale.around([low, high], _MARGIN)
            is_last = high - low < 1.1 * (highs[-1] - lows[-1])
            worth = (_SETTLE_BELOW if is_last else _CLOSE_IN_BELOW) * self.views[-1].span
            is_worth_it = view.span < worth and np.ptp(self._observed)
            if is_worth_it and self.schedule.is_free(moment):
                self.views.append(view)
                self.schedule.add(moment)

    def scale(self, move: CameraMove) -> Scale:
        before, after = self.views[move.before], self.views[move.after]
        if before == after:
            return after
        span = before.span * (after.span / before.span) ** move.fraction
        low = after.low + (before.low - after.low) * (span - after.span) / (
            before.span - after.span
        )
        return Scale(low, low + span)

    def _range(self, runs: Sequence[Run], moment: Moment) -> Floats:
        heights = [self._observed]
        for run in runs:
            # A diverging run never comes back, so its first guess stays in view.
            values = run.position(moment) if run.row(moment) < run.framed else run.trace.values[0]
            heights.append(run.predict(values, self._x))
            if isinstance(network := run.trace.problem, Network) and len(runs) == 1:
                heights.append(network.contributions(values, self._x).ravel() + network.y_shift)
        everything = np.concatenate(heights)
        return np.array([np.nanmin(everything), np.nanmax(everything)])
