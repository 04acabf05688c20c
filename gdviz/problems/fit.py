"""A problem with data."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Self

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats, Indices, Mask, sample_rows
from gdviz.data import Dataset
from gdviz.options import Settings
from gdviz.problems.penalty import Penalty, with_corners
from gdviz.problems.problem import Problem
from gdviz.text import Phrase, Words, phrase

UNDECIDED = 1e-9
"""A score no higher counts as predicting 0, so that rounding never decides a label."""


class Fit(Problem):
    """The loss is a sum of one term a row, plus any penalty, divided by `divisor`.

    A subclass names its `parameters`, and gives `predict`, `summed_loss` and `summed_gradient`.
    """

    data: Dataset
    held_out: "Fit | None" = None
    is_bounded_below = True

    def __init__(self, data: Dataset, convention: str | None = None) -> None:
        convention = convention or "ssr"
        self.data, self.convention = data, convention
        self.cost = data.x.size + len(data)
        y = (data.training or data).y
        self.spread = float(y.std() if np.ptp(y) else abs(y[0])) or 1.0
        """The natural unit of y."""
        self._stand_ins: Indices | None = None
        self._unpenalised: Fit | None = None
        if self.has_squared_residuals:
            self.loss_name = Phrase(f"loss.name.{convention}")
            self.loss_description = Phrase(f"loss.description.{convention}")
            self.loss_column = convention.replace("-", "_")
        if self.predicts_probability:
            self.loss_name, self.loss_column = Phrase("loss.name.log"), "log_loss"
            self.loss_description, self.spread = Phrase("loss.description.log"), 1.0

    @abstractmethod
    def predict(self, values: Floats, x: Floats) -> Floats: ...

    @abstractmethod
    def summed_loss(self, points: Floats, rows: Indices | slice) -> Floats:
        """For each row of `points`, the sum of the terms of those rows of the data."""

    @abstractmethod
    def summed_gradient(self, values: Floats, rows: Indices | slice) -> Floats:
        """Of that sum, at one point."""

    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        gradient = self._data_gradient(values, rows)
        if self.penalty is None:
            return gradient
        if self.penalty.l2:
            gradient = gradient + self.penalty_share(rows) * self.penalty.l2_gradient(values)
        if self.penalty.l1:
            gradient = with_corners(gradient, values, self.corner_slopes(rows))
        return gradient

    def _data_gradient(self, values: Floats, rows: Indices | None) -> Floats:
        return self._over_rows(self.summed_gradient, values, rows)

    @property
    def loss_key(self) -> Hashable:
        if self.predicts_probability:
            return "log"
        return "squares" if self.has_squared_residuals else super().loss_key

    def divisor(self, rows: Indices | None = None) -> int:
        if self.convention == "ssr":
            return 1
        count = len(self.data.y) if rows is None else len(rows)
        return count if self.convention == "mse" else 2 * count

    def _loss(self, points: Floats, rows: Indices | None) -> Floats:
        loss = self._data_loss(points, rows)
        return loss + self.penalty_share(rows) * self.penalty(points) if self.penalty else loss

    def _data_loss(self, points: Floats, rows: Indices | None) -> Floats:
        return self._over_rows(self.summed_loss, points, rows)

    def _over_rows(
        self, summed: Callable[[Floats, Indices | slice], Floats], at: Floats, rows: Indices | None
    ) -> Floats:
        if rows is None and self._stand_ins is not None:
            fraction = len(self._stand_ins) / len(self.data)
            return summed(at, self._stand_ins) / fraction / self.divisor()
        return summed(at, all_or(rows)) / self.divisor(rows)

    def thinned(self, most_rows: int) -> Self:
        if len(self.data) <= most_rows:
            return self
        thin = copy.copy(self)
        thin._stand_ins = sample_rows(len(self.data), most_rows)
        thin.cost = self.cost * most_rows // len(self.data)
        return thin

    def predicted_name(self, words: Words, *, brief: bool = False) -> str:
        """The left side of its equation."""
        target = "y" if brief else self.data.target
        if not self.predicts_probability:
            return target
        label = self.data.classes[1] if self.data.classes else "1"
        return words("equation.probability", target=target, label=label)

    # The penalty.

    def penalised(self, settings: Settings) -> Self:
        """A copy whose loss has the settings' penalty."""
        is_raw, penalised = settings.penalises_raw_weights, copy.copy(self)
        units = self.raw_weight_units() if is_raw else Problem.raw_weight_units(self)
        # The log loss is a mean, and by convention its penalty is over 2m.
        half = 0.5 if self.predicts_probability else 1
        penalised.penalty = Penalty(
            half * (settings.l2 or 0), half * (settings.l1 or 0), is_raw, *units
        )
        penalised._unpenalised = self
        penalised.loss_name = phrase("loss.name.penalised", loss=self.loss_name)
        penalised.loss_column = "loss"
        return penalised

    @property
    def unpenalised(self) -> "Fit":
        return self._unpenalised or self

    def without_l1(self) -> Self:
        if self.penalty is None or not self.has_l1:
            return self
        smooth = copy.copy(self)
        smooth.penalty = replace(self.penalty, l1=0) if self.penalty.l2 else None
        return smooth

    def penalty_at(self, points: Floats) -> Floats:
        return self.penalty(points) / self.divisor() if self.penalty else super().penalty_at(points)

    def corner_slopes(self, rows: Indices | None = None) -> Floats:
        if self.penalty is None:
            return super().corner_slopes(rows)
        return self.penalty_share(rows) * self.penalty.l1_slopes

    def penalty_share(self, rows: Indices | None) -> float:
        """Each row carries an equal part, so that batches aim at the same minimum as all rows."""
        return (1 if rows is None else len(rows) / len(self.data)) / self.divisor(rows)

    # Other measures of a fit.

    def metrics(self, points: Floats) -> dict[str, Floats]:
        metrics = {}
        with np.errstate(all="ignore"):
            if self.penalty:
                metrics["penalty"] = self.penalty_at(points)
            if self.predicts_probability:
                metrics["accuracy"] = self.accuracy(points)
        if self.held_out:
            metrics["validation_loss"] = self.held_out.loss(points)
            metrics |= {f"validation_{k}": v for k, v in self.held_out.metrics(points).items()}
        most = limits.OVERFLOWING
        return {
            name: np.nan_to_num(each, nan=most).clip(-most, most) for name, each in metrics.items()
        }

    def accuracy(self, points: Floats) -> Floats:
        """At each point, the fraction of the rows whose likelier label is the right one."""
        blocks = (hits(self.row_scores(each), self.data.y) for each in self._blocks(points))
        return np.concatenate([each.mean(axis=1) for each in blocks])

    def row_scores(self, points: Floats) -> Floats:
        """For each point, the score of each row of the data."""
        return np.array([self.scores(values, self.data.x) for values in points])


def hits(scores: Floats, y: Floats) -> Mask:
    """Where the likelier label is the right one."""
    return np.asarray((scores > UNDECIDED) == (y == 1))


def all_or(rows: Indices | None) -> Indices | slice:
    """An index for a batch's rows or, with no batch, for all."""
    return slice(None) if rows is None else rows
