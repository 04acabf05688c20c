"""Models that give each row a score, and whose loss has a term for each score."""

from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.data import Dataset
from gdviz.problems.fit import Fit, hits

Backward = Callable[[Floats], Floats]
"""From the derivatives of the loss by the scores, to those by the parameters."""

_FEW_ROWS = 500
"""On so few, many points at once cost less than one sweep for each."""
_CELLS_IN_CACHE = 64_000
_MOST_REMEMBERED = 50_000
_WORKING_BYTES = 8_000_000
"""Well above all the arrays of a sweep together."""


class _Totals(NamedTuple):
    loss: float
    hits: int


class Scored(Fit):
    """On many rows, one sweep at a point gives its gradient, its loss and its accuracy.

    The last two are remembered, because a descent asks for them after it has moved on.
    """

    width = 1
    """The most numbers that a row has in any array of a sweep."""

    def __init__(self, data: Dataset, convention: str | None) -> None:
        super().__init__(data, convention)
        self._totals: dict[bytes, _Totals] = {}
        # glibc gives freed memory back to the system, unless it has seen a larger block freed
        # (M_MMAP_THRESHOLD in mallopt(3)). Fetching it again doubles the time of scoring many rows.
        np.empty(_WORKING_BYTES, np.uint8)

    @abstractmethod
    def forward(self, points: Floats, rows: Indices | slice) -> Floats:
        """For each point, the score of each of those rows."""

    @abstractmethod
    def forward_and_back(self, values: Floats, rows: Indices | slice) -> tuple[Floats, Backward]:
        """The scores at one point, and the way back from them."""

    @abstractmethod
    def row_loss(self, scores: Floats, y: Floats) -> Floats:
        """Each row's term of the loss."""

    @abstractmethod
    def row_derivative(self, scores: Floats, y: Floats) -> Floats:
        """Of each row's term, by its score."""

    def row_loss_and_derivative(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        return self.row_loss(scores, y), self.row_derivative(scores, y)

    def summed_loss(self, points: Floats, rows: Indices | slice) -> Floats:
        if self._takes_a_sweep(rows):
            return np.array([self._totals_at(values).loss for values in points])
        return np.asarray(self.row_loss(self.forward(points, rows), self.data.y[rows]).sum(axis=1))

    def summed_gradient(self, values: Floats, rows: Indices | slice) -> Floats:
        if self._takes_a_sweep(rows):
            return self._sweep(values, with_gradient=True)[1]
        scores, backward = self.forward_and_back(values, rows)
        return backward(self.row_derivative(scores, self.data.y[rows]))

    def accuracy(self, points: Floats) -> Floats:
        if self._takes_a_sweep(slice(None)):
            return np.array([self._totals_at(values).hits / len(self.data) for values in points])
        return super().accuracy(points)

    def row_scores(self, points: Floats) -> Floats:
        return self.forward(points, slice(None))

    def _takes_a_sweep(self, rows: Indices | slice) -> bool:
        return len(self.data.y) > _FEW_ROWS and isinstance(rows, slice) and rows == slice(None)

    def _totals_at(self, values: Floats) -> _Totals:
        return self._totals.get(values.tobytes()) or self._sweep(values, with_gradient=False)[0]

    def _sweep(self, values: Floats, *, with_gradient: bool) -> tuple[_Totals, Floats]:
        loss, right, gradient = 0.0, 0, np.zeros(len(values))
        size = _CELLS_IN_CACHE // self.width
        for start in range(0, len(self.data.y), size):
            rows = slice(start, start + size)
            y = self.data.y[rows]
            if with_gradient:
                scores, backward = self.forward_and_back(values, rows)
                terms, derivatives = self.row_loss_and_derivative(scores, y)
                gradient += backward(derivatives)
            else:
                terms = self.row_loss(scores := self.forward(values, rows), y)
            loss += float(terms.sum())
            if self.predicts_probability:
                right += int(np.count_nonzero(hits(scores, y)))
        if len(self._totals) >= _MOST_REMEMBERED:
            self._totals.clear()
        self._totals[values.tobytes()] = totals = _Totals(loss, right)
        return totals, gradient
