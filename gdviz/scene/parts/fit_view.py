"""The fit panel's y axis: wide enough for a far-off first guess, then closing in on the samples."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.context import PanelContext
from gdviz.scene.parts.camera import CameraMove, Schedule
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_CLOSE_IN_BELOW, _SETTLE_BELOW = 0.42, 0.66
"""Fractions of the current view: for a view on the way, and for the last one."""
_MARGIN = 0.07
_FEW_SAMPLES = 10


class FitView:
    def __init__(self, context: PanelContext, x: Floats, fixed: Scale | None) -> None:
        """The model is kept in view at these rows of `x`, unless the axis is fixed."""
        data, timeline = context.trace.data, context.timeline
        assert data is not None
        self._context, self.schedule = context, Schedule(timeline)
        if fixed:
            self.views = [fixed]
            return
        self._x = x
        self._observed = np.array([data.y.min(), data.y.max()])
        moments = [Moment(0), *self.schedule.candidates(), Moment(timeline.iterations)]
        heights = np.array([self._range(moment) for moment in moments])
        # An overshoot may leave the plot; it must not squash everything else.
        reach = np.ptp(heights[0]) or abs(heights[0, 0])
        # A few samples can give up room to a network's hidden units; a cloud of them cannot.
        has_units = context.trace.problem.hidden_layer and len(data) <= _FEW_SAMPLES
        leeway = reach * (3 if has_units else 0.5)
        heights = heights.clip(heights[0, 0] - leeway, heights[0, 1] + leeway)
        # From each moment on, the view must hold all that is still to come.
        lows = np.minimum.accumulate(heights[::-1, 0])[::-1]
        highs = np.maximum.accumulate(heights[::-1, 1])[::-1]
        self.views = [Scale.around([lows[0], highs[0]], _MARGIN)]
        for moment, low, high in zip(moments, lows, highs, strict=True):
            view = Scale.around([low, high], _MARGIN)
            is_last = high - low < 1.1 * (highs[-1] - lows[-1])
            fraction = _SETTLE_BELOW if is_last else _CLOSE_IN_BELOW
            is_much_closer = view.span < fraction * self.views[-1].span
            if is_much_closer and np.ptp(self._observed) and self.schedule.is_free(moment):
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

    def _range(self, moment: Moment) -> Floats:
        heights = [self._observed]
        for run in self._context.runs:
            # A diverging run never comes back, so its first guess stays in view.
            values = (
                run.position(moment) if run.row(moment) < run.rows_in_view else run.trace.values[0]
            )
            heights.append(run.predict(values, self._x))
            if run in self._context.annotated:
                heights.append(run.trace.problem.unit_curves(values, self._x).ravel())
        everything = np.concatenate(heights)
        return np.array([np.nanmin(everything), np.nanmax(everything)])
