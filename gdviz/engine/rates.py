"""The choice of a learning rate: stable, and gentle enough to watch."""

from dataclasses import replace

import numpy as np

from gdviz.engine.plan import Plan
from gdviz.engine.stability import iterations_needed, safe_margin
from gdviz.engine.stopping import Rows, run_until_stop
from gdviz.options import Settings
from gdviz.text import round_down

SLOW_THRESHOLD = 1000
"""A run that needs more iterations than this is worth scaling."""
_GENTLE_RATE_FRACTION, FAST_RATE_FRACTION = 0.15, 0.45
"""Of the largest safe rate. At 0.5 the steepest direction would be done in one step."""
_BATCH_RATE_FRACTION = 0.2
"""Of the rate that would take the worst batch straight to its own minimum."""
_BOLDER_IF_DECAYING = 4
"""That rate is low to keep the jitter small, which a decay does later anyway."""
_MOMENTUM_DAMPING = 0.75
"""Momentum lengthens the steps, so the rate falls by this fraction of it."""
_FIRST_STEP_FRACTION = 0.3
"""Of the distance to the minimum, for the first rate that is tried."""
_TRIAL_WORK, _TRIAL_LENGTHS, _MOST_HALVINGS = 20_000_000, (20, 400), 60
_CODE_TRIAL_WORK = 400_000_000
_SETBACK_IF_SMOOTH, _SETBACK_IF_NOISY = 1e-3, 0.3
"""The fraction of its progress that a calm run may lose again."""
_HARMLESS_RISE, _FUTILE_HALVINGS = 0.02, 10
"""With next to nothing to gain, batches jitter by more than they gain at any rate. The largest at
which the loss hardly rises will then do."""
_QUICK_DIVERGENCE = 8
"""Rows. A function with no minimum diverges at any rate, but not this soon at a good one."""
_NO_TURN = 1e-6
"""For the product of two steps, each as a fraction of the first."""
_SAFETY = 0.7
"""The full run may meet steeper slopes than its trial did."""


def with_rates(plan: Plan) -> Plan:
    """The plan with a rate for every parameter that lacks one."""
    missing = np.isnan(plan.rates)
    if not missing.any():
        return plan
    # The parameters without a rate choose it as if the others were held still.
    choosing = plan.free & missing if (plan.free & missing).any() else plan.free
    at_unit_rate = plan.with_rate(1.0).with_settings(schedule=None)
    rate = _choose_rate(replace(at_unit_rate, free=choosing))
    if plan.settings.schedule and plan.is_stochastic and plan.quadratic and plan.settings.is_plain:
        rate *= _BOLDER_IF_DECAYING
    rate = round_down(rate, 2)
    if missing.all():
        return plan.with_settings(lr=rate)
    if missing[plan.problem.is_intercept].any():
        return plan.with_settings(lr_intercept=rate)
    return plan.with_settings(lr_slope=rate)


def _as_plain(plan: Plan, fraction: float) -> Plan:
    """Plain full-batch descent on the same quadratic, at a fraction of the largest safe rate."""
    settings = Settings(lr=1, update=plan.settings.update)
    at_unit_rate = replace(plan.quadratic or plan, settings=settings)
    return at_unit_rate.with_settings(lr=round_down(fraction * (safe_margin(at_unit_rate) or 1), 2))


def fewest_iterations(plan: Plan) -> float:
    """That plain descent needs on this quadratic, at a fast rate."""
    return iterations_needed(_as_plain(plan, FAST_RATE_FRACTION))


def _choose_rate(plan: Plan) -> float:
    settings, problem, optimizer = plan.settings, plan.problem, plan.optimizer
    if optimizer.step_fraction is not None:
        # Where derivatives are as small as epsilon, it would otherwise swallow the step.
        for_epsilon = 1 + (settings.epsilon or 0) / _steepness(plan)
        return optimizer.step_fraction * _distance_to_minimum(plan) * for_epsilon
    damping = 1 - _MOMENTUM_DAMPING * (settings.momentum or 0)
    if plan.quadratic and optimizer.stability_limit is not None:
        if not (settings.batch_size and problem.data):
            return damping * _rate_for_quadratic(plan)
        size = min(settings.batch_size, len(problem.data))
        if (eigenvalue := problem.batch_eigenvalue(size, plan.free)) is not None:
            return _BATCH_RATE_FRACTION * damping**2 / (eigenvalue or 1)
    first_step = _FIRST_STEP_FRACTION * damping * _distance_to_minimum(plan)
    return _rate_by_trial(plan, first_step / _steepness(plan))


def _rate_for_quadratic(plan: Plan) -> float:
    plain = _as_plain(plan, _GENTLE_RATE_FRACTION)
    if plan.settings.is_plain and iterations_needed(plain) > 2 * SLOW_THRESHOLD:
        plain = _as_plain(plan, FAST_RATE_FRACTION)
    return float(plain.rates[0])


def _rate_by_trial(plan: Plan, rate: float) -> float:
    """With no formula for the limit: halve the rate until a short run goes calmly downhill."""
    if not np.isfinite(plan.problem.gradient(plan.start)).all():
        return rate
    length = int(np.clip(_TRIAL_WORK / plan.cost, *_TRIAL_LENGTHS))
    if plan.problem.holds_code:
        # Its cost is a guess, and a short trial misses the steeper slopes that come later.
        length = int(np.clip(_CODE_TRIAL_WORK / plan.cost, *_TRIAL_LENGTHS))
        length = min(length, max(plan.length or length, _TRIAL_LENGTHS[0]))
        rate = _safe_to_try(plan, rate)
    # With a wrong gradient the loss may rise at any rate, so it cannot judge one.
    is_misled = plan.problem.gradient_fault(plan.start[None]) is not None
    is_smooth = plan.settings.is_plain and not plan.settings.batch_size
    allowed = _SETBACK_IF_SMOOTH if is_smooth else _SETBACK_IF_NOISY
    harmless: list[float] = []
    for _ in range(_MOST_HALVINGS):
        rows = run_until_stop(plan.with_settings(lr=rate, tolerance=None, stop="together"), length)
        if _never_turns_back(rows) if is_misled else _is_calm(rows, allowed):
            break
        if plan.settings.batch_size and rows.loss.max() <= (1 + _HARMLESS_RISE) * rows.loss[0]:
            harmless.append(rate)
        if len(harmless) == _FUTILE_HALVINGS:
            return _SAFETY * harmless[0]
        rate /= 2
    return _SAFETY * rate


def _safe_to_try(plan: Plan, rate: float) -> float:
    """A trial that blows up would call the user's code where it may well raise an error."""
    problem, start = plan.problem, plan.start
    with np.errstate(all="ignore"):
        step = rate * np.where(plan.free, problem.gradient(start), 0)
        if not problem.loss(start - step) > problem.loss(start):
            return rate
        hessian = problem.neighbourhood(start, plan.free).hessian
    largest = float(np.abs(np.linalg.eigvalsh(hessian)).max())
    return min(rate, 1 / largest) if largest > 0 else rate


def _never_turns_back(rows: Rows) -> bool:
    """Whether no step undoes the one before, but by rounding once they have died away."""
    steps = rows.steps / (np.abs(rows.steps[:1]).max(initial=0) or 1)
    with np.errstate(all="ignore"):
        return bool(len(steps) > 1 and (steps[1:] * steps[:-1]).sum(axis=1).min() > -_NO_TURN)


def _is_calm(rows: Rows, allowed_setback: float) -> bool:
    if rows.status == "diverged" and len(rows.loss) < _QUICK_DIVERGENCE:
        return False
    best_so_far = np.minimum.accumulate(rows.loss)
    setback, progress = (rows.loss - best_so_far).max(), rows.loss[0] - best_so_far[-1]
    return bool(setback <= allowed_setback * progress)


def _steepness(plan: Plan) -> float:
    """The largest derivative at the start, or 1 if that says nothing."""
    largest = float(np.abs(plan.problem.gradient(plan.start)[plan.free]).max())
    return largest if 0 < largest < np.inf else 1.0


def _distance_to_minimum(plan: Plan) -> float:
    """About how far a parameter has to travel."""
    problem, goal = plan.problem, plan.minimum
    if goal is None:
        goal = problem.estimate_minimum(plan.start, plan.free)
    typical = float(problem.typical_sizes()[plan.free].min())
    if goal is not None:
        # A start at the minimum still needs a rate above zero.
        return max(float(np.abs(goal - plan.start)[plan.free].max()), 0.01 * typical)
    # The minimum may be as far off as the origin, unless the start was mere chance.
    return typical if problem.starts_at_random else max(typical, *np.abs(plan.start))
