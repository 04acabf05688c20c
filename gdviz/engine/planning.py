"""From the user's settings to a plan in which nothing is left open."""

from dataclasses import replace

from gdviz.data import Dataset
from gdviz.engine.length import length_to_decay_over
from gdviz.engine.optimizers import constants_of
from gdviz.engine.plan import Plan
from gdviz.engine.rates import fewest_iterations, is_slow_unscaled, with_rates
from gdviz.engine.schedules import spans_the_run
from gdviz.options import Settings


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
    raw = Plan.of(data, replace(settings, scale="none"))
    # A rate that the user gave is meant for their own units.
    if settings.has_rate or not is_slow_unscaled(raw):
        return raw
    scaled = Plan.of(data, replace(settings, **settings.scaling))
    # A penalty on raw weights can make a narrower valley of the scaled problem than of the raw one.
    if settings.has_penalty and raw.quadratic:
        return min(scaled, raw, key=fewest_iterations)
    return scaled
