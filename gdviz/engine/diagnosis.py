"""Why a run ended as it did."""

from dataclasses import replace

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.engine.advice import Adviser, is_near_least
from gdviz.engine.plan import Plan
from gdviz.engine.rates import SLOW_THRESHOLD, fewest_iterations
from gdviz.engine.stability import (
    has_exact_forecast,
    iterations_needed,
    safe_margin,
    stability_margin,
)
from gdviz.engine.stopping import Rows, run_until_stop
from gdviz.findings import Diagnosis, Finding
from gdviz.options import Settings
from gdviz.progress import phase

_LOOK_AHEAD, _LOOK_AHEAD_WORK = 1500, 30_000_000
"""The most iterations, and the most numbers, spent on seeing where a rising loss leads."""
_SPIKE = 1e4
"""A loss this many times its natural size has blown up, even if it comes back."""
_ROUNDING = 1e-12
_CALMED = 0.002
"""A loss further than this fraction above the least was frozen on its way, and not calmed."""
_DECAYED, _SLOWED = 0.1, 0.5
"""Fractions of the first rate."""
_VISIBLE_FALL = 0.02
"""Of the height of a plot of the loss. A smaller one looks flat."""
_SHORTEST_AXIS = 0.01
"""Of the largest loss: no plot spans less."""
_FALLING = ("falling", "levelling")


@phase("diagnose")
def judged(plan: Plan, rows: Rows) -> Rows:
    """The rows, marked diverged if they stop before a rising loss has had time to blow up."""
    loss = rows.loss
    is_rising = loss[-1] > (loss[0] if plan.is_stochastic else loss.min())
    if rows.status != "not-converged" or not is_rising or stability_margin(plan) is not None:
        return rows
    length = min(_LOOK_AHEAD, _LOOK_AHEAD_WORK // plan.cost)
    ahead = run_until_stop(plan, length) if length > len(loss) else rows
    recovers = ahead.loss[len(loss) :].min(initial=np.inf) <= loss.min()
    blows_up = ahead.status == "diverged" and ahead.loss[-1] >= loss[-1]
    if not recovers and (blows_up or (ahead.loss[-1] > loss[0] and _grows_steadily(ahead.loss))):
        return replace(rows, status="diverged")
    return rows


def _grows_steadily(loss: Floats) -> bool:
    """Through four stretches of its second half, and without slowing as it would near a cycle."""
    length = len(loss) // 8
    if length < 2:
        return False
    stretches = loss[-4 * length :].reshape(4, length)
    peak_rises, trough_rises = np.diff(stretches.max(axis=1)), np.diff(stretches.min(axis=1))
    is_rising = (trough_rises > _ROUNDING * abs(loss[-1])).all() and peak_rises[0] > 0
    return bool(is_rising and (peak_rises[1:] >= 0.999 * peak_rises[:-1]).all())


@phase("diagnose")
def diagnose(plan: Plan, rows: Rows, given: Settings, overfit: Finding | None = None) -> Diagnosis:
    """`given` are the user's own settings, to which any advice is to be added."""
    with np.errstate(all="ignore"):
        if fault := plan.problem.gradient_fault(rows.values):
            return Diagnosis(fault)  # No other rate or start would cure that.
        adviser = Adviser(plan, rows, given)
        if rows.status == "diverged":
            finding = _why_diverged(plan, rows)
            return Diagnosis(finding, adviser.advice_for(finding))
        if rows.dead_end:
            cause: Finding | None = _dead_end(plan, rows, rows.dead_end)
        elif rows.status == "not-converged":
            cause = _why_unfinished(plan, rows, adviser)
        else:
            cause = _why_stopped(plan, rows)
        flaw = plan.problem.flaw(rows.values[-1], plan.minimum, plan.free)
        is_solved = flaw is not None and flaw.code in ("separated", "classified")
        if overfit and (overfit.code == "overfits" or (cause and cause.code in _FALLING)):
            # Advice on how to get nearer to the minimum would only make it worse.
            return Diagnosis(cause if cause and cause.code == "decayed" else None, remark=overfit)
        if cause is None or (is_solved and cause.code in (*_FALLING, "stalled")):
            return Diagnosis(remark=flaw)
        return Diagnosis(cause, adviser.advice_for(cause), flaw)


def _why_diverged(plan: Plan, rows: Rows) -> Finding:
    margin, rates = stability_margin(plan.with_settings(schedule=None)), plan.rates[plan.free]
    if margin is not None and margin < 1:
        if plan.settings.schedule:
            return Finding("unstable-at-first", {"factor": 1 / margin})
        if len(set(rates)) == 1:
            return Finding("unstable", {"limit": float(margin * rates[0])})
        return Finding("unstable-rates", {"factor": 1 / margin})
    if plan.problem.is_bounded_below:
        return Finding("overshoots")
    if abs(rows.loss[-1]) > _SPIKE * plan.natural_loss:
        return Finding("unbounded" if rows.loss[-1] < 0 else "overshoots")
    # The rows end before the step that went wrong, so take it again.
    derivatives, steps = plan.descent().advance(len(rows.steps) + 1)
    if not np.isfinite(derivatives[-1]).all():
        return Finding("no-derivative")
    following = plan.problem.loss(rows.values[-1] - steps[-1])
    if np.isnan(following):
        return Finding("undefined")
    return Finding("unbounded" if following < -limits.OVERFLOWING else "overshoots")


def _dead_end(plan: Plan, rows: Rows, code: str) -> Finding:
    if code == "plateau" and rows.loss[-1] > rows.loss.min():
        return Finding("overshot", {"best": float(rows.loss.min())})
    if code == "dead-units" and (peak := _spike(plan, rows)):
        return Finding("killed-units", {"peak": peak})
    return Finding(code)


def _spike(plan: Plan, rows: Rows) -> float | None:
    peak = float(rows.loss.max())
    return peak if peak > _SPIKE * plan.natural_loss else None


def _why_stopped(plan: Plan, rows: Rows) -> Finding | None:
    if plan.problem.is_far(rows.values[-1], plan.minimum):
        return Finding("stopped-early")
    if plan.minimum is None and plan.problem.data is None and _slopes_away(plan, rows.values[-1]):
        return Finding("stopped-on-slope")
    # Without a known minimum to vouch for the end, the way there matters.
    peak = _spike(plan, rows) if plan.minimum is None and plan.problem.is_bounded_below else None
    return Finding("spike", {"peak": peak}) if peak else None


def _slopes_away(plan: Plan, point: Floats) -> bool:
    """Whether the function goes on falling for half as far again as the point is from 0."""
    gradient = np.where(plan.free, plan.problem.gradient(point), 0)
    if plan.settings.tolerance is None or not gradient.any():
        return False
    distances = np.linspace(0, 0.5, 50) * max(1, np.abs(point).max())
    loss = plan.problem.loss(point - np.outer(distances, gradient / np.abs(gradient).max()))
    return bool((np.diff(loss) < 0).all())


def _lost_its_gains(plan: Plan, rows: Rows) -> bool:
    """Whether the loss has long stood well above a best that it reached earlier."""
    late, best = rows.loss[-(len(rows.loss) // 4 + 2) :].min(), rows.loss.min()
    gained = rows.loss[0] - best
    is_doubled = plan.problem.is_bounded_below and late > 2 * best and late - best > 0.01 * gained
    return bool(not plan.is_stochastic and gained > 0 and (is_doubled or late - best > gained / 2))


def _why_unfinished(plan: Plan, rows: Rows, adviser: Adviser) -> Finding | None:
    margin = stability_margin(plan)
    # An L1 penalty may hold the steepest direction at 0, and so out of harm's way.
    if margin is not None and margin < 1 and not plan.problem.has_l1:
        return _why_diverged(plan, rows)
    count = len(rows.loss) // 4 + 2
    late, points = rows.loss[-count:], rows.values[-count:]
    is_level = len(late) > 1 and np.ptp(late) <= _ROUNDING * abs(late[0])
    if is_level and late[-1] <= plan.natural_loss and _swings(points):
        return Finding("cycle")
    if has_exact_forecast(plan):
        return _why_slow(plan, len(rows.steps), margin or 1, adviser)
    last, schedule = max(len(rows.steps) - 1, 0), plan.schedule
    fraction = float(schedule(last) if schedule else 1)
    if fraction > _DECAYED and (needed := adviser.iterations_to_finish()):
        return Finding("on-its-way", {"needed": needed})
    if len(late) == 1:
        return None
    if fraction <= _DECAYED and late[-1] <= rows.loss[0] and not _spike(plan, rows):
        is_calmed = plan.is_stochastic and is_near_least(plan, rows.loss[0], rows.loss[-1], _CALMED)
        return Finding("calmed" if is_calmed else "decayed", {"fraction": fraction})
    if _lost_its_gains(plan, rows):
        return Finding("overshot", {"best": float(rows.loss.min())})
    if _falls_for_ever(plan, points):
        return Finding("unbounded")
    if min(np.median(late), late[-1]) > rows.loss[0]:
        return Finding("above-start")
    if peak := _spike(plan, rows):
        return Finding("spike", {"peak": peak})
    if not np.ptp(late):
        return Finding("stalled")
    rises = np.maximum(np.diff(late), 0).sum()
    if late[-1] < late[0] and rises <= max(0.5 * (late[0] - late[-1]), _ROUNDING * abs(late[0])):
        return _how_it_falls(plan, rows.loss, len(rows.loss) - len(late), fraction)
    if plan.is_stochastic:
        return _why_jittering(plan, points)
    if (np.diff(late) >= 0).all():
        return Finding("rising")
    if not plan.problem.is_smooth:
        return Finding("hops-at-corner")
    return Finding("hops-at-rate" if plan.optimizer.is_adaptive else "hops")


def _how_it_falls(plan: Plan, loss: Floats, since: int, rate_fraction: float) -> Finding:
    """A fall too small to see is given as a number, which is true on a logarithmic axis too."""
    floor = loss.min() if plan.minimum is None else plan.problem.loss(plan.minimum)
    height = loss.max() - (0 if plan.problem.is_bounded_below else floor)
    fall = loss[since] - loss[-1]
    is_visible = fall >= _VISIBLE_FALL * max(height, _SHORTEST_AXIS * abs(loss.max()))
    if rate_fraction <= _SLOWED:
        return Finding("slowed" if is_visible else "decayed", {"fraction": rate_fraction})
    if is_visible:
        return Finding("falling")
    return Finding("levelling", {"iteration": since, "fall": float(f"{fall:.2g}")})


def _swings(points: Floats) -> bool:
    """Whether the last step, no mere rounding, undid the one before or is the only one."""
    steps = np.diff(points[-3:], axis=0)
    is_real = np.abs(steps[-1]).max() > 1e-4 * np.abs(points[-1]).max()
    return bool(is_real and (len(steps) == 1 or steps[-1] @ steps[-2] < 0))


def _falls_for_ever(plan: Plan, points: Floats) -> bool:
    """Along the way that the run was heading, however far one looks."""
    heading = points[-1] - points[0]
    if plan.problem.is_bounded_below or plan.problem.holds_code or not heading.any():
        return False
    distances = np.append(0, np.geomspace(1e-3, 1e12, 200)) * max(1, np.abs(points[-1]).max())
    loss = plan.problem.loss(points[-1] + np.outer(distances, heading / np.abs(heading).max()))
    return bool(loss[-1] < loss[0] and (loss[1:] <= loss[:-1]).all())


def _why_jittering(plan: Plan, points: Floats) -> Finding:
    if plan.minimum is None:
        return Finding("jitters")
    # Along each axis of the cloud of late points, the minimum must be within the cloud's reach.
    centre = points.mean(axis=0)
    axes = np.linalg.svd(points - centre, full_matrices=False)[2]
    reach = np.ptp(points @ axes.T, axis=0) + _ROUNDING * np.abs(centre).max()
    is_near = (np.abs((plan.minimum - centre) @ axes.T) <= reach).all()
    return Finding("jitters-at-minimum" if is_near else "jitters-short")


def _why_slow(plan: Plan, done: int, margin: float, adviser: Adviser) -> Finding:
    needed, best = iterations_needed(plan), fewest_iterations(plan)
    if needed <= done:
        return Finding("rounding")
    scaled = adviser.scaled_plan if best > SLOW_THRESHOLD else None
    if margin < 1.05 and needed > 2 * best:
        code = "near-limit"
    elif scaled and fewest_iterations(scaled) < best / 2:
        code = "narrow-valley"
    elif (safe_margin(plan) or 1) > 10:
        code = "small-rate"
    else:
        code = "collinear" if best > SLOW_THRESHOLD else "on-its-way"
    return Finding(code, {"needed": min(needed, limits.OVERFLOWING)})
