"""What part of a slice of the loss to show. The view is chosen once, for the whole run."""

from collections.abc import Sequence

import numpy as np

from gdviz import limits
from gdviz.scene.pacing import rows_to_measure
from gdviz.scene.parts.slice import Slice
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, View
from gdviz.scene.timeline import Moment

_GOOD_DEPTH, _GOOD_CLOSE_DEPTH = 0.36, 0.5
"""The fraction of the plot's height that a parabola should fill, and of an inset's."""
_FAR_SIDE = 0.55
"""How much of it to show, as a fraction of the way down the near side."""
_TWO_LINES = 74
"""With their margins, in design pixels."""
_BELOW_IN_CLOSE_UP, _ABOVE = 0.46, 0.22
"""Room for the numbers, as fractions of the height that the dot covers."""


def overview(runs: Sequence[Run], parameter: int, height: float) -> View:
    """Holds every position in view, and the bottom of the curve through each.

    `height` is about that of the plot, in design pixels.
    """
    trace, problem = runs[0].trace, runs[0].trace.problem
    places, heights = [], []
    for run in runs:
        places += run.values_in_view[:, parameter].tolist()
        if not run.trace.has_batches:
            heights += run.trace.loss[run.kept_rows[run.kept_rows < run.rows_in_view]].tolist()
        for row in rows_to_measure(0, run.rows_in_view - 1)[:40]:
            cut = Slice.at(run, parameter, Moment(row))
            heights.append(cut.height)
            if (bottom := cut.bottom()) is not None:
                places += [bottom, bottom + _FAR_SIDE * (bottom - cut.position) / (1 + row)]
    typical = float(problem.typical_sizes()[parameter])
    has_room = np.ptp(places) > 1e-6 * typical
    x = Scale.around(places, 0.35 if problem.hessian is None else 0.14, 0 if has_room else typical)
    final = Slice(problem, runs[0].values_in_view[-1], parameter, trace.batch(0))
    curve = final.heights(x.spread(30))
    curve = np.append(curve[np.abs(curve) < limits.OVERFLOWING], heights[0])
    low, high = min(heights + curve.tolist()), max(heights)
    if high - low < 0.05 * (curve.max() - low) or trace.has_batches:
        high = max(high, float(np.median(curve)))
    if problem.is_bounded_below and 0 <= low < 0.5 * high:
        low = 0
    span = (high - low) or abs(high) or 1.0
    below = min(_TWO_LINES / height, _BELOW_IN_CLOSE_UP)
    y = loss_scale(low, low - below * span, low + (1 + _ABOVE) * span)
    return _deepened(x, _GOOD_DEPTH * y.span, final), y


def close_up(run: Run, parameter: int, first: int) -> View | None:
    """Holds the dot from this row on."""
    rows = run.kept_rows[run.kept_rows >= first]
    low, span = float(run.trace.loss[rows].min()), float(np.ptp(run.trace.loss[rows]))
    if span <= 1e-9 * abs(low):
        return None
    y = loss_scale(low, low - _BELOW_IN_CLOSE_UP * span, low + (1 + _ABOVE / 2) * span)
    x = Scale.around(run.trace.values[rows, parameter], 0.3)
    final = Slice(run.trace.problem, run.trace.values[-1], parameter)
    return _deepened(x, _GOOD_CLOSE_DEPTH * y.span, final), y


def loss_scale(least: float, low: float, high: float) -> Scale:
    """With no negative ticks, unless the `least` loss on it is negative."""
    return Scale(low, high, first_tick=0 if least >= 0 else -np.inf)


def _deepened(x: Scale, depth: float, cut: Slice) -> Scale:
    """Wider, if the parabola would look flat, as when another parameter holds most of the loss."""
    hessian, bottom = cut.problem.without_l1().hessian, cut.bottom()
    if hessian is None or bottom is None:
        return x
    half = np.sqrt(2 * depth / hessian[cut.parameter, cut.parameter])
    return Scale(min(x.low, bottom - half), max(x.high, bottom + half))
