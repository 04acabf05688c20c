"""A problem with data."""

import copy
from abc import abstractmethod
from collections.abc import Hashable
from typing import Self

import numpy as np

from gdviz.arrays import Floats, Indices, sample_rows
from gdviz.data import Dataset
from gdviz.problems.problem import Problem
from gdviz.text import Phrase


class Fit(Problem):
    """The loss is a sum of one term a row, divided by `divisor`.

    A subclass names its `parameters`, and gives `predict`, `summed_loss` and `summed_gradient`.
    """

    data: Dataset
    is_bounded_below = True

    def __init__(self, data: Dataset, convention: str | None = None) -> None:
        convention = convention or "ssr"
        self.data, self.convention = data, convention
        self.cost = data.x.size + len(data)
        self.spread = float(data.y.std() if np.ptp(data.y) else abs(data.y[0])) or 1.0
        """The natural unit of y."""
        self._stand_ins: Indices | None = None
        if self.has_squared_residuals:
            self.loss_name = Phrase(f"loss.name.{convention}")
            self.loss_description = Phrase(f"loss.description.{convention}")
            self.loss_column = convention.replace("-", "_")

    @abstractmethod
    def predict(self, values: Floats, x: Floats) -> Floats: ...

    @abstractmethod
    def summed_loss(self, points: Floats, rows: Indices | slice) -> Floats:
        """For each row of `points`, the sum of the terms of those rows of the data."""

    @abstractmethod
    def summed_gradient(self, values: Floats, rows: Indices | slice) -> Floats:
        """Of that sum, at one point."""

    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        return self.summed_gradient(values, all_or(rows)) / self.divisor(rows)

    @property
    def loss_key(self) -> Hashable:
        return "squares" if self.has_squared_residuals else super().loss_key

    def divisor(self, rows: Indices | None = None) -> int:
        if self.convention == "ssr":
            return 1
        count = len(self.data.y) if rows is None else len(rows)
        return count if self.convention == "mse" else 2 * count

    def _loss(self, points: Floats, rows: Indices | None) -> Floats:
        if rows is None and self._stand_ins is not None:
            fraction = len(self._stand_ins) / len(self.data)
            return self.summed_loss(points, self._stand_ins) / fraction / self.divisor()
        return self.summed_loss(points, all_or(rows)) / self.divisor(rows)

    def thinned(self, most_rows: int) -> Self:
        if len(self.data) <= most_rows:
            return self
        thin = copy.copy(self)
        thin._stand_ins = sample_rows(len(self.data), most_rows)
        thin.cost = self.cost * most_rows // len(self.data)
        return thin


def all_or(rows: Indices | None) -> Indices | slice:
    """An index for a batch's rows or, with no batch, for all."""
    return slice(None) if rows is None else rows
