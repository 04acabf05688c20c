"""Squared residuals, at a cost that does not depend on the number of rows."""

from typing import Self

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.data import Dataset
from gdviz.problems.basis import Basis
from gdviz.problems.regression import Regression

_FEW_ROWS = 32
"""So few are used as they are, which gives a textbook's arithmetic digit for digit."""


class LeastSquares(Regression):
    has_squared_residuals = True

    def __init__(self, data: Dataset, convention: str, basis: Basis) -> None:
        super().__init__(data, convention, basis)
        few = len(data) <= _FEW_ROWS
        self._x, self._y = (self.design, data.y) if few else (self.small_design, self.small_target)
        self._by_error = 2 / self.divisor() * self._x
        """For each row, the gradient that one unit of its error makes."""
        self.cost = self._x.size
        self._data_hessian = self._by_error.T @ self._x

    @property
    def hessian(self) -> Floats | None:
        if self.penalty is None:
            return self._data_hessian
        return (
            None
            if self.penalty.l1
            else self._data_hessian + self.penalty.l2_hessian / self.divisor()
        )

    def row_loss(self, scores: Floats, y: Floats) -> Floats:
        return (y - scores) ** 2

    def row_derivative(self, scores: Floats, y: Floats) -> Floats:
        return -2 * (y - scores)

    def _data_loss(self, points: Floats, rows: Indices | None) -> Floats:
        if rows is not None:
            return super()._data_loss(points, rows)
        return np.asarray(self.row_loss(points @ self._x.T, self._y).sum(axis=1) / self.divisor())

    def _data_gradient(self, values: Floats, rows: Indices | None) -> Floats:
        if rows is not None:
            return super()._data_gradient(values, rows)
        # On so few numbers, `dot` takes less than half the time of `@`.
        gradient: Floats = (self._x.dot(values) - self._y).dot(self._by_error)
        return gradient

    def minimum(self, near: Floats, free: Mask) -> Floats:
        if self.penalty is None:
            return self.least_squares(near, free)
        base, (columns, back) = np.where(free, 0, near), self._conditioned(self.small_design, free)
        return self._with_penalty(columns, self.small_target - self.small_design @ base, base, back)

    def thinned(self, most_rows: int) -> Self:
        return self

    def batch_eigenvalue(self, size: int, free: Mask) -> float:
        """That of a batch which draws the longest row, and otherwise typical ones."""
        typical = np.linalg.norm(self.small_design[:, free], 2) ** 2 / len(self.data)
        longest = (self.design[:, free] ** 2).sum(axis=1).max()
        rows = np.arange(size)
        largest = float(2 * ((size - 1) * typical + longest) / self.divisor(rows))
        if self.penalty:
            of_penalty = np.linalg.norm(self.penalty.l2_hessian[np.ix_(free, free)], 2)
            largest += self.penalty_share(rows) * float(of_penalty)
        return largest
