"""From data to a share of an axis, and where that axis has its ticks."""

import math
from dataclasses import dataclass
from datetime import UTC
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from gdviz.arrays import Floats
from gdviz.scene.labels import signed
from gdviz.text import format_number


class Ticks(NamedTuple):
    values: list[float]
    texts: list[str]
    offset: str = ""
    """To follow the axis's name when the ticks leave out a large common part."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    kind: Literal["linear", "log", "count", "log-count", "date"] = "linear"

    @classmethod
    def around(cls, values: ArrayLike, margin: float = 0.08, least: float = 0) -> "Scale":
        """Wide enough for the values with a margin at each end, and at least `least` wide."""
        low, high = float(np.min(values)), float(np.max(values))
        span = max(high - low, least, 1e-13 * abs(high))
        span = span if high > low or least else abs(high) or 1.0
        middle, half = (low + high) / 2, span * (0.5 + margin)
        return cls(middle - half, middle + half)

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def fraction(self, values: ArrayLike) -> Floats:
        if self.kind in ("log", "log-count"):
            low, high, at = (self._logarithm(each) for each in (self.low, self.high, values))
            return (at - low) / (high - low)
        return np.asarray((np.asarray(values, float) - self.low) / self.span)

    def spread(self, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)

    def ticks(self, most: int) -> Ticks:
        if self.kind == "date":
            return self._dates(most)
        if self.kind in ("log", "log-count"):
            return self._powers(most)
        offset = 0.0
        if self.span < 2e-4 * abs(self.middle):
            unit = 10.0 ** math.ceil(math.log10(self.span))
            offset = math.floor(self.low / unit) * unit
        low, high = self.low - offset, self.high - offset
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.kind == "count")
        # The locator takes a tiny range for an empty one, so it is given a share of this one.
        power = 1.0 if self.kind == "count" else 10.0 ** math.floor(math.log10(self.span))
        values = np.asarray(locator.tick_values(low / power, high / power)) * power
        step = float(values[1] - values[0])
        values = values[(values >= low - 1e-9 * step) & (values <= high + 1e-9 * step)]
        note = (
            signed(f" {'−' if offset > 0 else '+'} {format_number(abs(offset), 14)}")
            if offset
            else ""
        )
        return Ticks((values + offset).tolist(), tick_texts(values, step), note)

    def _logarithm(self, values: ArrayLike) -> Floats:
        floats = np.asarray(values, float)
        return np.asarray(np.log(np.maximum(floats + (self.kind == "log-count"), 1e-300)))

    def _powers(self, most: int) -> Ticks:
        low = math.log10(max(self.low, 1) if self.kind == "log-count" else self.low)
        powers = range(math.ceil(low), math.floor(math.log10(self.high)) + 1)
        every = math.ceil(len(powers) / (most + 1)) or 1
        values = [10.0**power for power in powers if power % every == 0]
        if self.kind == "log" and len(powers) <= min(2, most // 2):
            tens = 10.0 ** np.arange(powers.start - 1, powers.stop)
            values = [
                v for v in np.outer(tens, [1, 3]).ravel().tolist() if self.low <= v <= self.high
            ]
        if self.kind == "log-count":
            values = [0.0, *(value for value in values if value > 1 or most > 1.5 * len(powers))]
        return Ticks(
            values, [signed(format_number(v) if v < 1e5 else _exponent(v)) for v in values]
        )

    def _dates(self, most: int) -> Ticks:
        from matplotlib import dates

        shift = dates.date2num(np.datetime64("1970-01-01"))  # type: ignore[no-untyped-call]
        # Only the years 1 to 9999 are dates to Python.
        ends = np.clip([self.low, self.high], -719_000, 2_932_000) + shift
        locator = dates.AutoDateLocator(UTC, 2, max(most, 7))  # type: ignore[no-untyped-call]
        numbers = locator.tick_values(*dates.num2date(ends, UTC))  # type: ignore[no-untyped-call]
        numbers = [each for each in numbers if ends[0] <= each <= ends[1]] or [ends.mean()]
        numbers = numbers[:: math.ceil(len(numbers) / (most + 1))]
        moments = dates.num2date(numbers, UTC)  # type: ignore[no-untyped-call]
        if any(moment.hour or moment.minute or moment.second for moment in moments):
            style = "%H:%M:%S" if any(moment.second for moment in moments) else "%H:%M"
            style, note = ("%d %b " * (self.span > 1) + style), f"{moments[0]:, from %Y-%m-%d}"
        elif any(moment.day > 1 for moment in moments):
            style, note = "%d %b", f", from {moments[0].year}"
        else:
            style, note = "%b %Y" if any(moment.month > 1 for moment in moments) else "%Y", ""
        return Ticks([n - shift for n in numbers], [f"{each:{style}}" for each in moments], note)


def tick_texts(values: Floats, step: float) -> list[str]:
    values = np.round(values / step) * step + 0.0
    largest = np.abs(values).max(initial=0)
    if largest >= 1e6 or largest < 5e-3:
        return [signed(_exponent(value)) if value else "0" for value in values]
    decimals = max(0, math.ceil(-math.log10(step) - 1e-6))
    return [signed(f"{value:.{decimals}f}") if value else "0" for value in values]


def _exponent(value: float) -> str:
    digits, _, power = f"{value:.5e}".partition("e")
    return f"{digits.rstrip('0').rstrip('.')}e{int(power)}"
