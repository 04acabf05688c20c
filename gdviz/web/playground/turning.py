"""What turning each knob does to the settings."""

import re
from typing import Any

from gdviz.errors import GdvizError
from gdviz.options import LENGTHS, PENALTIES, Settings, refuse_unknown
from gdviz.options.descent import MODELS
from gdviz.trace.record import rates_of
from gdviz.web.playground.knobs import Knobs
from gdviz.web.playground.rates import (
    at_chosen_rate,
    planned_afresh,
    with_optimizer,
    with_rates_times,
)
from gdviz.web.playground.state import State

_NAMES = (
    *("rate", "chosen-rate", "optimizer", "momentum", "scale", "batch_size", *PENALTIES),
    *("degree", "hidden", "activation", "lr_intercept", "iterations", "max_iterations"),
)


def slid(knobs: Knobs, state: State, name: str, position: float) -> State:
    """To a round value. The left end of a penalty's slider turns it off."""
    if name == "momentum":
        return turned(knobs, state, name, position)
    is_off = name in PENALTIES and position <= knobs.sliders.tracks[name].low
    return turned(knobs, state, name, 0 if is_off else float(f"{10**position:.2g}"))


def typed(knobs: Knobs, state: State, name: str, text: str) -> State:
    plain = text.replace(knobs.words.decimal_mark, ".").replace(",", ".").replace("−", "-")
    if name in LENGTHS:
        plain = re.sub(r"[.\s](?=\d{3}\b)", "", plain)
    try:
        return turned(knobs, state, name, float(plain))
    except (ValueError, OverflowError):
        label = knobs.words(f"playground.knob.{name}")
        raise GdvizError(knobs.words("playground.refused", knob=label, text=text[:40])) from None


def turned(knobs: Knobs, state: State, name: str, value: Any) -> State:
    refuse_unknown([name], _NAMES, "knob")
    match name:
        case "rate":
            return _at_rate(knobs, state, Settings(lr=value).lr)
        case "chosen-rate":
            return at_chosen_rate(state)
        case "optimizer":
            return with_optimizer(state, Settings(optimizer=value).optimizer)
        case "scale":
            raw = {"scale": value, "unscaled_penalty": None}
            changes = state.settings.scaling if value == "standard" else raw
            return at_chosen_rate(state.with_settings(**changes))
        case "degree":
            return _with_degree(state, Settings(degree=value).degree)
        case "hidden":
            return state.with_settings(hidden=value, start=None)
        case "batch_size":
            is_ordered = state.settings.no_shuffle and value != "all"
            return state.with_settings(batch_size=value, no_shuffle=is_ordered)
        case "iterations" | "max_iterations":
            return state.with_settings(**dict.fromkeys(LENGTHS) | {name: round(value)})
        case "l1" | "l2":
            state = state.with_settings(**{name: value or None})
            is_raw = state.settings.unscaled_penalty and state.settings.has_penalty
            return state.with_settings(unscaled_penalty=is_raw)
    return state.with_settings(**{name: value})


def _at_rate(knobs: Knobs, state: State, rate: Any) -> State:
    """Where there are two, the second keeps its ratio to the first."""
    first = rates_of(knobs.trace.problem, state.settings)[knobs.trace.free][0]
    return with_rates_times(state, rate / first)


def _with_degree(state: State, degree: int | None) -> State:
    if not (degrees := MODELS[state.settings.model].degrees):
        return state
    model, degree = (degrees.straight, None) if degree == 1 else (degrees.curved, degree)
    fresh = {"start": None, "scale": None, "unscaled_penalty": None}
    return planned_afresh(state.with_settings(model=model, degree=degree, **fresh))
