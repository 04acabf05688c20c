"""From data to a fraction of an axis, and back."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Floats, read_only


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    kind: Literal["linear", "log", "count", "log-count", "date"] = "linear"
    """Counts are whole numbers; "log-count" adds 1 to them, to leave room for 0."""
    first_tick: float = -np.inf
    """No tick is lower. An axis may run on below a loss of 0, to make room for words."""
    last_tick: float = np.inf
    """Likewise past the last iteration."""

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

    @property
    def is_log(self) -> bool:
        return self.kind in ("log", "log-count")

    def fraction(self, values: ArrayLike) -> Floats:
        if self.is_log:
            low, high, at = (self._logarithm(each) for each in (self.low, self.high, values))
            return (at - low) / (high - low)
        return np.asarray((np.asarray(values, float) - self.low) / self.span)

    def value(self, fractions: ArrayLike) -> Floats:
        """The inverse of `fraction`."""
        along = np.asarray(fractions, float)
        if self.is_log:
            low, high = self._logarithm(self.low), self._logarithm(self.high)
            return np.asarray(np.exp(low + along * (high - low)) - self._shift)
        return np.asarray(self.low + along * self.span)

    def spread(self, count: int) -> Floats:
        """Evenly, from end to end."""
        return _evenly(self.low, self.high, count)

    @property
    def _shift(self) -> int:
        return 1 if self.kind == "log-count" else 0

    def _logarithm(self, values: ArrayLike) -> Floats:
        return np.asarray(np.log(np.maximum(np.asarray(values, float) + self._shift, 1e-300)))


@lru_cache(maxsize=32)
def _evenly(low: float, high: float, count: int) -> Floats:
    """Every frame draws its curves through the same places."""
    return read_only(np.linspace(low, high, count))


View = tuple[Scale, Scale]
"""What a plot shows across and up."""
