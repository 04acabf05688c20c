"""From data to a fraction of an axis, and back."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, overload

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
        return np.asarray(self.place(values, 0, 1))

    @overload
    def place(self, values: float, start: float, end: float) -> float: ...

    @overload
    def place(self, values: ArrayLike, start: float, end: float) -> Floats: ...

    def place(self, values: ArrayLike, start: float, end: float) -> Floats | float:
        """Where they lie on an axis that runs from `start` to `end`."""
        low, span = self._low_and_span
        at = values if isinstance(values, float) else np.asarray(values, float)
        return start + (end - start) * (((self._logarithm(at) if self.is_log else at) - low) / span)

    def value(self, fractions: ArrayLike) -> Floats:
        """The inverse of `fraction`."""
        low, span = self._low_and_span
        at = low + np.asarray(fractions, float) * span
        return np.asarray(np.exp(at) - self._shift if self.is_log else at)

    def spread(self, count: int) -> Floats:
        """Evenly, from end to end."""
        return _evenly(self.low, self.high, count)

    @cached_property
    def _low_and_span(self) -> tuple[float, float]:
        """In logarithms, if it is such a scale."""
        ends = np.array([self.low, self.high], float)
        low, high = (self._logarithm(ends) if self.is_log else ends).tolist()
        # Python refuses to divide by 0, where NumPy gives a point that is not drawn.
        return low, high - low or np.nan

    @property
    def _shift(self) -> int:
        return 1 if self.kind == "log-count" else 0

    def _logarithm(self, values: Floats | float) -> Floats:
        logarithms: Floats = np.log(np.maximum(values + self._shift, 1e-300))
        return logarithms


@lru_cache(maxsize=32)
def _evenly(low: float, high: float, count: int) -> Floats:
    """Every frame draws its curves through the same places."""
    return read_only(np.linspace(low, high, count))


View = tuple[Scale, Scale]
"""What a plot shows across and up."""
