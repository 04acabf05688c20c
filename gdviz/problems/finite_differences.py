"""Derivatives from a function's values alone, and the test of a gradient against them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gdviz.arrays import Floats, Indices

_DOUBLE, _SINGLE = float(np.finfo(np.float64).eps), float(np.finfo(np.float32).eps)
_PROBES = np.array([1.1e-3, -2.3e-3, 3.7e-4])
_MOST_GROUPS = 16
"""More variables are tested in groups, and only a group that fails is split."""
_OFFSETS = np.array([-2, -1, 1, 2])
_SLACK, _OF_THE_LARGEST, _ROUNDINGS = 1e-4, 1e-7, 16


class Mismatch(NamedTuple):
    variable: int
    given: float
    measured: float


@dataclass(frozen=True)
class FiniteDifferences:
    function: Callable[[Floats], float]
    precision: float

    @classmethod
    def near(cls, function: Callable[[Floats], float], point: Floats) -> Self:
        """A function that works in single precision, as PyTorch does, needs longer steps."""
        values = np.array([function(point + each * _sizes(point)) for each in _PROBES])
        with np.errstate(all="ignore"):
            is_single = (values.astype(np.float32) == values).all()
        return cls(function, _SINGLE if is_single else _DOUBLE)

    def gradient(self, point: Floats) -> Floats:
        """By central differences."""
        gradient, moved = np.empty(len(point)), point.copy()
        for n, step in enumerate(self._steps(point)):
            moved[n] = right = point[n] + step
            ahead = self.function(moved)
            moved[n] = left = point[n] - step
            gradient[n] = (ahead - self.function(moved)) / (right - left)
            moved[n] = point[n]
        return gradient

    def mismatch(self, point: Floats, gradient: Floats) -> Mismatch | None:
        """The first variable whose derivative no difference, to either side, comes near."""
        here, steps = self.function(point), self._steps(point)
        # With signs at random, errors in a group do not cancel.
        steps *= np.random.RandomState(0).choice([-1, 1], len(point))
        floor = _OF_THE_LARGEST * np.nan_to_num(np.abs(gradient * steps), posinf=0).max()
        floor += _ROUNDINGS * self.precision * abs(here)

        def search(variables: Indices) -> Mismatch | None:
            for group in np.array_split(variables, min(len(variables), _MOST_GROUPS)):
                move = np.zeros(len(point))
                move[group] = steps[group]
                rises = [(self.function(point + n * move) - here) / n for n in _OFFSETS]
                central, claimed = (rises[1] + rises[2]) / 2, gradient[group] @ steps[group]
                # The rises differ by the second derivative, by any corner and by noise.
                allowed = np.ptp(rises) + _SLACK * abs(central) + floor
                if not np.isfinite(allowed) or abs(claimed - central) <= allowed:
                    continue
                if len(group) == 1:
                    n = int(group[0])
                    return Mismatch(n, float(gradient[n]), float(central / steps[n]))
                if found := search(group):
                    return found
            return None

        return search(np.arange(len(point)))

    def _steps(self, point: Floats) -> Floats:
        """The cube root balances rounding against the third derivative."""
        return np.asarray(np.cbrt(self.precision) * _sizes(point))


def _sizes(point: Floats) -> Floats:
    return np.maximum(1, np.abs(point))
