"""The losses that a loop reported for itself, which may skip rows and may be noisy."""

from typing import NamedTuple, Self

import numpy as np

from gdviz.arrays import Floats, Indices

_FEWEST_TO_SMOOTH, _OFTEN, _WINDOWS, _LEAST_WINDOW = 40, 0.3, 30, 5
"""Reports; the fraction of them that rise if they are noisy; and windows to the whole run."""
CLEAR_RISE = 1.1
"""Times the lowest held-out loss."""
_BLOWN_UP = 100
"""Times the first loss."""


def has_blown_up(loss: Floats) -> bool:
    return bool(loss[-1] == loss.max() and loss[-1] > _BLOWN_UP * abs(loss[0]))


class Reported(NamedTuple):
    rows: Indices
    numbers: Floats

    @classmethod
    def of(cls, column: Floats | None) -> Self | None:
        """None if the column is all gaps."""
        if column is None or not len(rows := np.flatnonzero(~np.isnan(column))):
            return None
        return cls(rows, column[rows])

    def latest(self, row: int) -> float:
        """NaN before the first."""
        count = int(np.searchsorted(self.rows, row, side="right"))
        return float(self.numbers[count - 1]) if count else np.nan

    def column(self, length: int) -> Floats:
        column = np.full(length, np.nan)
        column[self.rows] = self.numbers
        return column

    @property
    def best(self) -> int:
        """The row of the lowest."""
        return int(self.rows[self.numbers.argmin()])

    @property
    def has_turned(self) -> bool:
        """Whether it fell, and has stayed clearly higher for the last quarter."""
        late, lowest = self.numbers[-(len(self.numbers) // 4 + 1) :], self.numbers.min()
        return bool(self.numbers.argmin() and late.min() > CLEAR_RISE * lowest > 0)

    @property
    def window(self) -> int:
        """How many reports to average, to see through the noise of batches. 1 if there is none."""
        changes = np.diff(self.numbers)
        is_noisy = len(changes) >= _FEWEST_TO_SMOOTH and _OFTEN < (changes > 0).mean() < 1 - _OFTEN
        return max(_LEAST_WINDOW, len(self.numbers) // _WINDOWS) if is_noisy else 1

    def smoothed(self) -> "Reported":
        """The mean of the last `window`. Early on of fewer, or it would lag the first fall."""
        ends, sums = np.arange(1, len(self.rows) + 1), np.append(0, self.numbers.cumsum())
        counts = np.minimum(self.window, ends // 4 + 1)
        return Reported(self.rows, (sums[ends] - sums[ends - counts]) / counts)
