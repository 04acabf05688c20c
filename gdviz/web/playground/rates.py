"""Which rate goes with a change of settings: the student's own where that can be, or a new one."""

from dataclasses import replace

from gdviz.engine.optimizers import CONSTANTS, OPTIMIZER_SPECS
from gdviz.engine.plan import Plan
from gdviz.engine.planning import complete
from gdviz.engine.stability import divergence_margin
from gdviz.options import RATES, Settings
from gdviz.web.playground.state import State

_COMFORTABLE, _BOLDEST = 0.2, 0.9
"""Fractions of the limit: for a rate that is chosen, and for one that may be kept."""


def as_it_ran(state: State, ran: Settings) -> State:
    """With the rate and the scale that gdviz chose, so that a move changes only one thing."""
    if state.settings.has_rate and state.settings.scale == "auto":
        ran = replace(ran, scale="auto")
    names = (*RATES, "scale", "unscaled_penalty")
    return state.with_settings(**{name: getattr(ran, name) for name in names})


def has_two_rates(settings: Settings) -> bool:
    return sum(getattr(settings, name) is not None for name in RATES) > 1


def with_rates_times(state: State, factor: float) -> State:
    given = {name: own for name in RATES if (own := getattr(state.settings, name))}
    return state.with_settings(**{k: float(f"{factor * v:.6g}") for k, v in given.items()})


def at_chosen_rate(state: State) -> State:
    """On the problem that the page began with, two rates keep the ratio that they had there."""
    first, now = state.setup.settings, state.settings
    if has_two_rates(first) and (first.is_scaled, first.degree) == (now.is_scaled, now.degree):
        again = state.with_settings(**{name: getattr(first, name) for name in RATES})
        if margin := _margin(again):
            return with_rates_times(again, float(f"{_COMFORTABLE * margin:.1g}"))
    return planned_afresh(state if now.is_scaled else state.with_settings(scale="none"))


def planned_afresh(state: State) -> State:
    state = state.with_settings(**dict.fromkeys(RATES))
    return as_it_ran(state, complete(state.data, state.settings).settings)


def with_optimizer(state: State, name: str) -> State:
    """Plain descent and momentum can be compared at one rate, if it is known to suit both."""
    was_adaptive = OPTIMIZER_SPECS[state.settings.optimizer].is_adaptive
    state = state.with_settings(optimizer=name, **dict.fromkeys(CONSTANTS))
    is_suited = not was_adaptive and _BOLDEST * (_margin(state) or 0) > 1
    return state if is_suited else at_chosen_rate(state)


def _margin(state: State) -> float | None:
    return divergence_margin(Plan.of(state.data, state.settings))
