"""The scale, the rates and the length of a run whose settings leave them open."""

from dataclasses import replace

import numpy as np

from gdviz import limits
from gdviz.data import Dataset
from gdviz.engine.optimizers import OPTIMIZER_SPECS, constants_of
from gdviz.engine.plan import Plan
from gdviz.engine.stability import iterations_needed, safe_margin
from gdviz.engine.stopping import run_until_stop
from gdviz.options import Settings
from gdviz.problems import LeastSquares, Network, Regression
from gdviz.text import round_down

SLOW_THRESHOLD = 1000
"""A run that needs more iterations than this is worth scaling."""
_GENTLE_RATE_FRACTION, FAST_RATE_FRACTION = 0.15, 0.45
"""Shares of the largest safe rate. At 0.5 the steepest direction would be done in one step."""
_WORK = 1_000_000_000
"""About how many numbers a run of default length may work through."""


def complete(data: Dataset | None, settings: Settings) -> Plan:
    """The plan, with a scale and every rate settled."""
    settings = replace(settings.with_model_defaults(), **constants_of(settings))  # type: ignore[arg-type]
    if settings.scale != "auto":
        return with_rates(Plan.of(data, settings))
    raw = replace(settings, scale="none")
    if data is None or settings.has_rate or (settings.model == "network" and settings.fix):
        return with_rates(Plan.of(data, raw))
    plan = Plan.of(data, raw)
    if _is_slow_unscaled(plan):
        plan = Plan.of(data, replace(settings, scale="standard"))
    return with_rates(plan)


def as_plain(plan: Plan, fraction: float = _GENTLE_RATE_FRACTION) -> Plan:
    """Plain full-batch descent on the same least squares, at one rate that suits it."""
    plain = Settings(lr=1, update=plan.settings.update)
    unit = replace(plan, settings=plain)
    return unit.with_settings(lr=round_down(fraction * (safe_margin(unit) or 1), 2))


def _is_slow_unscaled(plan: Plan) -> bool:
    problem = plan.problem
    if isinstance(problem, LeastSquares):
        return iterations_needed(as_plain(plan, FAST_RATE_FRACTION)) > SLOW_THRESHOLD
    return problem.needs_scaling(plan.free)


def with_rates(plan: Plan) -> Plan:
    missing = np.isnan(plan.rates)
    if not missing.any():
        return plan
    # The parameters without a rate choose it as if the others were held still.
    alone = plan.free & missing
    settings = replace(plan.settings, lr=1.0, lr_slope=None, lr_intercept=None)
    rate = _rate(replace(plan, settings=settings, free=alone if alone.any() else plan.free))
    name = "lr" if missing.all() else "lr_intercept" if missing[-1] else "lr_slope"
    return plan.with_settings(**{name: round_down(rate, 2)})


def _rate(plan: Plan) -> float:
    settings, problem = plan.settings, plan.problem
    steepness = float(np.abs(problem.gradient(plan.start)[plan.free]).max())
    steepness = steepness if 0 < steepness < np.inf else 1.0
    if step_fraction := OPTIMIZER_SPECS[settings.optimizer].step_fraction:
        # Where derivatives are as small as epsilon, it would otherwise swallow the step.
        return (
            step_fraction * _distance_to_minimum(plan) * (1 + (settings.epsilon or 0) / steepness)
        )
    damping = 1 - 0.75 * (settings.momentum or 0)
    if not isinstance(problem, LeastSquares):
        return _rate_by_trial(plan, 0.3 * damping * _distance_to_minimum(plan) / steepness)
    if settings.batch_size:
        # A batch is stiffer than its share of the data when it draws the longest row.
        size = min(settings.batch_size, len(problem.data))
        typical = np.linalg.norm(problem.small_design[:, plan.free], 2) ** 2 / len(problem.data)
        longest = (problem.design[:, plan.free] ** 2).sum(axis=1).max()
        scaled_hessian = 2 * ((size - 1) * typical + longest) / problem.divisor(np.arange(size))
        return float(0.2 * damping**2 / (scaled_hessian or 1))
    slow = settings.optimizer == "gd" and iterations_needed(as_plain(plan)) > 2 * SLOW_THRESHOLD
    return damping * float(
        as_plain(plan, FAST_RATE_FRACTION if slow else _GENTLE_RATE_FRACTION).rates[0]
    )


def _distance_to_minimum(plan: Plan) -> float:
    """About how far a parameter has to travel."""
    problem, goal = plan.problem, plan.minimum
    if goal is None:
        goal = problem.estimate_minimum(plan.start, plan.free)
    typical = float(problem.typical_sizes()[plan.free].min())
    if goal is None:
        return typical if isinstance(problem, Network) else max(typical, *np.abs(plan.start))
    return max(float(np.abs(goal - plan.start)[plan.free].max()), 0.01 * typical)


def _rate_by_trial(plan: Plan, rate: float) -> float:
    """With no formula for the limit: halve the rate until a short run goes calmly downhill."""
    if not np.isfinite(plan.problem.gradient(plan.start)).all():
        return rate
    length = int(np.clip(_WORK / 50 / cost_of(plan), 20, 400))
    shaky = plan.settings.optimizer != "gd" or plan.settings.batch_size
    for _ in range(60):
        rows = run_until_stop(plan.with_settings(lr=rate, tolerance=None, stop="together"), length)
        best_so_far = np.minimum.accumulate(rows.loss)
        setback = (rows.loss - best_so_far).max()
        progress = rows.loss[0] - best_so_far[-1]
        ran_off = rows.status == "diverged" and len(rows.loss) < 8
        if setback <= (0.3 if shaky else 1e-3) * progress and not ran_off:
            break
        rate /= 2
    return 0.7 * rate


def default_length(plan: Plan, rate_was_chosen: bool) -> int:
    """How many iterations to try before giving up."""
    settings, problem = plan.settings, plan.problem
    width = len(plan.start)
    most = 20_000
    if isinstance(problem, LeastSquares) and not OPTIMIZER_SPECS[settings.optimizer].step_fraction:
        most = 100_000
        if rate_was_chosen and settings.optimizer == "gd" and not settings.batch_size:
            needed = 1.2 * iterations_needed(plan)
            most = int(needed) if most < needed <= 1_200_000 else most
    if isinstance(problem, Network):
        most = 10_000
    # These never come to rest, so a long run would show nothing more.
    never_settles = isinstance(problem, Regression) and plan.minimum is None
    if never_settles or not OPTIMIZER_SPECS[settings.optimizer].settles:
        most = 1000
    if settings.batch_size and problem.data and plan.has_batches:
        most = int(np.clip(10 * len(problem.data) / settings.batch_size, 300, 3000))
    return min(most, max(200, _WORK // cost_of(plan)), limits.TRACE_CELLS // width)


def cost_of(plan: Plan) -> int:
    """Of one iteration. Even the smallest gradient costs as much as a few hundred numbers."""
    # Least squares only multiplies and adds, which is quicker than exponentials and powers.
    numbers = plan.problem.cost // (5 if isinstance(plan.problem, LeastSquares) else 1)
    return (numbers + 400) * (len(plan.start) if plan.settings.is_sequential else 1)
