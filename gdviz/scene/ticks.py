"""Where an axis has its ticks, and what they say."""

import math
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.date_ticks import date_labels, round_dates
from gdviz.scene.scales import Scale
from gdviz.text import Words, with_minus_signs
from gdviz.text.typeset import raised, typeset

_OFFSET_BELOW = 2e-4
"""An axis this narrow for its distance from 0 would need too many digits on every tick."""
_SUFFIXED_FROM, _PLAIN_FROM = 1e4, 1e-3


class Ticks(NamedTuple):
    values: list[float]
    texts: list[str]
    offset: str = ""
    """To follow the axis's name when the ticks leave out a large common part."""


def probabilities(words: Words) -> Ticks:
    return Ticks([0, 0.5, 1], ["0", words.number(0.5), "1"])


def ticks_for(scale: Scale, most: int, words: Words, *, in_full: bool = False) -> Ticks:
    """At round values, with about `most` gaps or fewer. With `in_full`, they have no offset."""
    if scale.kind == "date":
        days = round_dates(scale.low, scale.high, most)
        return Ticks(days, *date_labels(days, scale.span, words))
    if scale.is_log:
        return _powers_of_ten(scale, most, words)
    offset, note = 0.0, ""
    if scale.span < _OFFSET_BELOW * abs(scale.middle) and not in_full:
        unit = 10.0 ** math.ceil(math.log10(scale.span))
        offset = float(f"{math.floor(scale.low / unit) * unit:.15g}")
        note = f" {'−' if offset > 0 else '+'} {words.number(abs(offset), 15)}"
    low, high = max(scale.low, scale.first_tick) - offset, min(scale.high, scale.last_tick) - offset
    step = _round_step(low, high, most)
    if scale.kind == "count":
        step = max(step, 1)
    values = _multiples(step, low, high)
    return Ticks((values + offset).tolist(), _texts(values, step, words), note)


def short_amount(value: float, words: Words) -> str:
    """To two digits, in the style of a tick."""
    step = 10.0 ** (math.floor(math.log10(abs(value))) - 1) if value else 1
    return _texts(np.array([value]), step, words)[0] if value else "0"


def _round_step(low: float, high: float, most: int) -> float:
    """1, 2 or 5 times a power of ten: the least for `most` gaps, or less to give two ticks."""
    wanted = (high - low) / most
    power = 10.0 ** math.floor(math.log10(wanted))
    steps = [power * factor for factor in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20)]
    enough = next(step for step in steps if step >= wanted)
    return max(s for s in steps if s <= enough and len(_multiples(s, low, high)) >= 2)


def _multiples(step: float, low: float, high: float) -> Floats:
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return np.arange(first, last + 1, dtype=float) * step


def _powers_of_ten(scale: Scale, most: int, words: Words) -> Ticks:
    is_count = scale.kind == "log-count"
    low = math.log10(max(scale.low, 1) if is_count else scale.low)
    powers = range(math.ceil(low), math.floor(math.log10(min(scale.high, scale.last_tick))) + 1)
    every = math.ceil(len(powers) / (most + 1)) or 1
    values = [10.0**power for power in powers if power % every == 0]
    if is_count:
        has_room_for_one = most > 1.5 * len(powers)
        values = [0.0, *(value for value in values if value > 1 or has_room_for_one)]
    elif len(powers) <= min(2, most // 2):
        ones_and_threes = np.outer(10.0 ** np.arange(powers.start - 1, powers.stop), [1, 3])
        values = [v for v in ones_and_threes.ravel().tolist() if scale.low <= v <= scale.high]
    texts = (
        typeset(value, 1) if not value or _PLAIN_FROM <= value <= _SUFFIXED_FROM else _power(value)
        for value in values
    )
    return Ticks(values, list(map(words.localised, texts)))


def _texts(values: Floats, step: float, words: Words) -> list[str]:
    values = np.round(values / step) * step + 0.0
    largest = np.abs(values).max(initial=0)
    power = int(math.log10(largest)) // 3 * 3 if largest >= _SUFFIXED_FROM else 0
    if largest < _PLAIN_FROM or (power and f"tick.{power}" not in words.templates):
        digits = math.ceil(math.log10(largest / step + 1)) + 1
        rounded = (float(f"{value:.{digits}g}") for value in values)
        return [words.localised(typeset(value, digits, scientific=True)) for value in rounded]
    decimals = max(0, math.ceil(power - math.log10(step) - 1e-6))
    texts = [words.localised(f"{value / 10**power:.{decimals}f}") for value in values]
    if power:
        texts = [words(f"tick.{power}", number=text) for text in texts]
    return [with_minus_signs(text) if v else "0" for text, v in zip(texts, values, strict=True)]


def _power(value: float) -> str:
    digit, _, power = f"{value:.0e}".partition("e")
    return ("" if digit == "1" else f"{digit}×") + f"10{raised(int(power))}"
