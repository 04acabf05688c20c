"""From the user's settings to a plan in which nothing is left open."""

from dataclasses import replace

from gdviz.data import Dataset
from gdviz.engine.optimizers import constants_of
from gdviz.engine.plan import Plan
from gdviz.engine.rates import is_slow_unscaled, with_rates
from gdviz.options import Settings


def complete(data: Dataset | None, settings: Settings) -> Plan:
    """The plan, with the model's and the optimizer's defaults, a scale and every rate."""
    settings = replace(settings.with_model_defaults(), **constants_of(settings))  # type: ignore[arg-type]
    return with_rates(_with_scale(data, settings))


def _with_scale(data: Dataset | None, settings: Settings) -> Plan:
    if settings.scale != "auto":
        return Plan.of(data, settings)
    raw = Plan.of(data, replace(settings, scale="none"))
    # A rate that the user gave is meant for their own units.
    if settings.has_rate or not is_slow_unscaled(raw):
        return raw
    return Plan.of(data, replace(settings, scale="standard"))
