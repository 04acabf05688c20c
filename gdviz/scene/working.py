"""One parameter's update in figures that add up as they are printed."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from itertools import product
from typing import NamedTuple

from gdviz.text import Words
from gdviz.trace import Trace

_DIGITS, _EXTRA_DIGITS, _RATE_DIGITS, _MOST_DIGITS = range(4, 12), range(3), 6, 13
_BY_HAND = Context(prec=60, rounding=ROUND_HALF_UP)


class Figures(NamedTuple):
    """Each is the true number, rounded."""

    old: Decimal
    step: Decimal
    new: Decimal
    derivative: Decimal
    rate: Decimal
    momentum: Decimal
    before: Decimal
    """The velocity that the last iteration left."""
    direction: Decimal
    """What the rate multiplies: the velocity, which with no momentum is the derivative."""


def working(trace: Trace, row: int, parameter: int, words: Words) -> list[str]:
    """A line for the step size and a line for the new value; none if they have overflowed."""
    old, new = trace.values[row : row + 2, parameter].tolist()
    step, derivative = float(trace.steps[row, parameter]), float(trace.derivatives[row, parameter])
    if not all(map(math.isfinite, (old, step, new))):
        return []
    momentum = (trace.settings.momentum or 0) if trace.settings.has_velocity else 0
    before = _direction(trace, row - 1, parameter) if row and momentum else 0
    rate, direction = _rate(trace, row, parameter), momentum * before + derivative
    # Not so for other optimizers, a parameter that is frozen, or one that stops at 0.
    is_product = not trace.is_recorded and math.isclose(direction * rate, step, rel_tol=1e-9)
    is_product &= trace.settings.is_plain or trace.settings.has_velocity
    factors = (derivative, rate, momentum, before, direction) if is_product else (0, 0, 0, 0, 0)
    with localcontext(_BY_HAND):
        true = Figures(*(Decimal(repr(each)) for each in (old, step, new, *factors)))
        figures = _adding_up(true, is_product)._asdict()
        texts = {key: _written(each, words) for key, each in figures.items()}
    later = {key: _bracketed(text) for key, text in texts.items()}
    scaled = {"rate_name": words("readout.rate"), "rate": later["rate"], "step": texts["step"]}
    if is_product and trace.settings.has_velocity:
        kept = {key: later[key] for key in ("momentum", "before", "derivative")}
        velocity = texts["direction"]
        lines = [
            words("deck.velocity", **kept, velocity=velocity),
            words("deck.step.velocity", velocity=velocity, **scaled),
        ]
    elif is_product:
        lines = [words("deck.step", derivative=texts["derivative"], **scaled)]
    elif math.isfinite(derivative):
        lines = [words("deck.step.other", derivative=words.number(derivative), step=texts["step"])]
    else:
        lines = []
    return [*lines, words("deck.move", old=texts["old"], step=later["step"], new=texts["new"])]


def _rate(trace: Trace, row: int, parameter: int) -> float:
    rates = trace.rates_at(row)
    return math.nan if rates is None else float(rates[parameter])


def _direction(trace: Trace, row: int, parameter: int) -> float:
    return float(trace.steps[row, parameter]) / (_rate(trace, row, parameter) or math.nan)


def _adding_up(true: Figures, is_product: bool) -> Figures:
    """With the fewest digits at which somebody with a calculator gets the same."""
    sizes = [abs(each) for each in (true.old, true.step, true.new) if each] or [Decimal(1)]
    # A value that is all but cancelled must not draw the others out to many digits.
    largest, smallest = max(sizes), max(min(sizes), abs(true.step) / 100)
    for digits, extra in product(_DIGITS, _EXTRA_DIGITS):
        unit = max(_unit(smallest, digits), _unit(largest, _MOST_DIGITS))
        # A factor needs as many digits as its product, or a few more.
        kept = min(max(digits, true.step.adjusted() - unit.adjusted() + 1) + extra, _MOST_DIGITS)
        fine = _unit(true.direction or true.derivative, kept)
        figures = Figures(
            true.old.quantize(unit),
            true.step.quantize(unit),
            true.new.quantize(unit),
            true.derivative.quantize(fine),
            true.rate.quantize(_unit(true.rate, max(_RATE_DIGITS, kept))),
            true.momentum,
            true.before.quantize(fine),
            true.direction.quantize(fine),
        )
        old, step, new, derivative, rate, momentum, before, direction = figures
        multiplies = (momentum * before + derivative).quantize(fine) == direction
        multiplies &= (direction * rate).quantize(unit) == step
        if old - step == new and (multiplies or not is_product):
            return figures
    # A step that is lost in the value's last digits.
    return figures._replace(new=old - step)


def _unit(number: Decimal, digits: int) -> Decimal:
    """The place of the last of so many significant digits."""
    return Decimal(1).scaleb(number.adjusted() - digits + 1)


def _written(number: Decimal, words: Words) -> str:
    return words.number(float(number), len(number.normalize().as_tuple().digits))


def _bracketed(number: str) -> str:
    """If its sign or its power of ten could be misread after another sign."""
    return f"({number})" if number.startswith("−") or "×" in number else number
