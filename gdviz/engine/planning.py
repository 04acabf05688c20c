"""From the user's settings to a plan in which nothing is left open."""

from dataclasses import replace

from gdviz.data import Dataset
from gdviz.engine.length import length_to_decay_over
from gdviz.engine.optimizers import constants_of
from gdviz.engine.plan import Plan
from gdviz.engine.rates import SLOW_THRESHOLD, fewest_iterations, with_rates
from gdviz.engine.schedules import spans_the_run
from gdviz.options import Settings
from gdviz.problems import build_problem
from gdviz.progress import phase


@phase("rate")
def complete(data: Dataset | None, settings: Settings) -> Plan:
    """The plan, with the model's and the optimizer's defaults, a scale and every rate."""
    settings = settings.with_model_defaults(has_labels=bool(data and data.classes))
    plan = with_rates(_with_scale(data, replace(settings, **constants_of(settings))))  # type: ignore[arg-type]
    if spans_the_run(settings) and plan.length is None:
        return plan.with_settings(max_iterations=length_to_decay_over(plan))
    return plan


def _with_scale(data: Dataset | None, settings: Settings) -> Plan:
    if settings.scale != "auto":
        return Plan.of(data, settings)
    unscaled, scaled = replace(settings, scale="none"), replace(settings, **settings.scaling)
    problem = build_problem(data, unscaled)
    # A rate that the user gave is meant for their own units.
    if settings.has_rate:
        return Plan.of_problem(problem, unscaled)
    if problem.without_l1().hessian is None:
        free = problem.free(settings.fix)
        is_slow = free.any() and problem.needs_scaling(free)
        return Plan.of(data, scaled) if is_slow else Plan.of_problem(problem, unscaled)
    if fewest_iterations(raw := Plan.of_problem(problem, unscaled)) <= SLOW_THRESHOLD:
        return raw
    # A penalty on raw weights can make a narrower valley of the scaled problem than of the raw one.
    plan = Plan.of(data, scaled)
    return min(plan, raw, key=fewest_iterations) if settings.has_penalty else plan
