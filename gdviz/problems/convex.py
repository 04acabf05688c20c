"""Regressions whose loss is convex but not a parabola: other powers, and the log loss."""

from abc import abstractmethod
from collections.abc import Hashable

import numpy as np

from gdviz.arrays import Floats, Mask
from gdviz.data import Dataset
from gdviz.findings import Finding
from gdviz.problems.activations import log_loss_and_derivative, log_loss_derivative, sigmoid
from gdviz.problems.basis import Basis
from gdviz.problems.neighbourhood import CLOSE_ENOUGH
from gdviz.problems.reduction import roughly_reduced, triangle
from gdviz.problems.regression import ROUNDING, SINGULAR, Regression
from gdviz.problems.structure import Link
from gdviz.text import Exponent, phrase

_NEWTON_STEPS, _MOST_HALVINGS, _SLIGHT_RISE = 100, 48, 1e-9
_CORNER_RADII = (1e-1, 1e-3, 1e-5, 1e-7, 1e-9)
"""As fractions of the spread of y."""


class Convex(Regression):
    """A convex loss with no formula for its minimum, which Newton's method finds instead."""

    def __init__(self, data: Dataset, convention: str, basis: Basis) -> None:
        super().__init__(data, convention, basis)
        self._minima: dict[Hashable, Floats | None] = {}

    @abstractmethod
    def row_second_derivative(self, scores: Floats, y: Floats) -> Floats: ...

    @abstractmethod
    def _first_guess(self, near: Floats, free: Mask) -> Floats: ...

    @abstractmethod
    def _find_minimum(self, start: Floats, free: Mask) -> Floats | None: ...

    def minimum(self, near: Floats, free: Mask) -> Floats | None:
        start = self._first_guess(near, free)
        # The plan and then the trace both ask, and on many rows the answer takes seconds.
        if (key := (self.penalty_key, start.tobytes(), free.tobytes())) not in self._minima:
            with np.errstate(all="ignore"):
                self._minima[key] = self._find_minimum(start, free)
        return None if (found := self._minima[key]) is None else found.copy()

    def can_arrive(self, minimum: Floats | None) -> bool:
        return minimum is not None

    def _newton(self, values: Floats, free: Mask) -> Floats | None:
        (conditioned, back), base = self._conditioned(self.design, free), np.where(free, 0, values)
        columns = np.empty_like(conditioned)
        for _ in range(_NEWTON_STEPS):
            scores = self.design @ values
            weights = np.sqrt(np.maximum(self.row_second_derivative(scores, self.data.y), 1e-300))
            wanted = self.row_derivative(scores, self.data.y) / weights
            if not (np.isfinite(weights).all() and np.isfinite(wanted).all()):
                return None
            np.multiply(conditioned, weights[:, None], out=columns)
            rows, wanted = roughly_reduced(columns, wanted)
            if self.penalty:
                # Near here, the summed loss is half of a sum of squares.
                target = rows @ np.linalg.solve(back[free], values[free]) - wanted
                step = values - self._with_penalty(rows / 2**0.5, target / 2**0.5, base, back)
            else:
                step = back @ np.linalg.lstsq(rows, wanted, SINGULAR)[0]
            if self.gap(step, 0 * step) <= 0.01 * CLOSE_ENOUGH * self.spread:
                return values - step
            values = self._best_along(values, scores, step)
        return None

    def _best_along(self, values: Floats, scores: Floats, step: Floats) -> Floats:
        """Of the step and its halves. High powers of an outlier can take very many of those."""
        change = self.design @ step

        def loss_at(fraction: float) -> float:
            terms = self.row_loss(scores - fraction * change, self.data.y)
            return float(terms.sum() / self.divisor() + self.penalty_at(values - fraction * step))

        here, fraction, loss = loss_at(0), 1.0, loss_at(1)
        for _ in range(_MOST_HALVINGS):
            # The loss is convex, so the first half that is no better ends the search. Rounding must
            # not veto the last, tiny, full steps.
            half = loss_at(fraction / 2)
            if loss <= here * (1 + _SLIGHT_RISE) and loss <= half * (1 + ROUNDING):
                break
            fraction, loss = fraction / 2, half
        return values - fraction * step


class PowerLoss(Convex):
    """The sum of |residual| ** power."""

    def __init__(self, data: Dataset, convention: str, basis: Basis, power: float) -> None:
        super().__init__(data, convention, basis)
        self.power, self.is_smooth = power, power >= 2
        self.loss_name = phrase(f"loss.name.power.{convention}", power=Exponent(power))
        self.loss_description = phrase(
            f"loss.description.power.{convention}", power=Exponent(power)
        )

    @property
    def loss_key(self) -> Hashable:
        return "power", self.power

    def row_loss(self, scores: Floats, y: Floats) -> Floats:
        return np.abs(y - scores) ** self.power

    def row_derivative(self, scores: Floats, y: Floats) -> Floats:
        derivative: Floats = np.sign(scores - y) * np.abs(scores - y) ** (self.power - 1)
        return self.power * derivative

    def row_second_derivative(self, scores: Floats, y: Floats) -> Floats:
        distance: Floats = np.maximum(np.abs(y - scores), ROUNDING * self.spread)
        return self.power * (self.power - 1) * distance ** (self.power - 2)

    def _first_guess(self, near: Floats, free: Mask) -> Floats:
        return self.least_squares(near, free)

    def _find_minimum(self, start: Floats, free: Mask) -> Floats | None:
        if self.power == 1:
            return None
        # Below power 2, Newton's step shrinks to nothing at a residual of 0, minimum or not.
        # So the way is found on a loss whose corner is rounded off, less and less.
        for radius in () if self.is_smooth else _CORNER_RADII:
            found = _RoundedPower(self, radius * self.spread)._newton(start, free)
            start = start if found is None else found
        return self._newton(start, free)


class _RoundedPower(PowerLoss):
    """The same problem, with hypot(residual, radius) in place of |residual|."""

    def __init__(self, exact: PowerLoss, radius: float) -> None:
        vars(self).update(vars(exact))
        self._radius, self._totals = radius, {}

    def row_loss(self, scores: Floats, y: Floats) -> Floats:
        return np.asarray(np.hypot(scores - y, self._radius) ** self.power)

    def row_derivative(self, scores: Floats, y: Floats) -> Floats:
        distance: Floats = np.hypot(scores - y, self._radius)
        return self.power * (scores - y) * distance ** (self.power - 2)

    def row_second_derivative(self, scores: Floats, y: Floats) -> Floats:
        distance: Floats = np.hypot(scores - y, self._radius)
        correction = 1 + (self.power - 2) * ((scores - y) / distance) ** 2
        return self.power * distance ** (self.power - 2) * correction


class Logistic(Convex):
    """The mean log loss of the probability that y is 1."""

    model_key, link = "logistic", Link("σ", sigmoid)
    predicts_probability = True

    def __init__(self, data: Dataset, basis: Basis) -> None:
        super().__init__(data, "mse", basis)

    @property
    def finds_any_minimum(self) -> bool:
        """With a penalty there always is one, and with high powers Newton's method may miss it."""
        return self.penalty is None and not self.has_powers

    def row_loss(self, scores: Floats, y: Floats) -> Floats:
        return log_loss_and_derivative(scores, y)[0]

    def row_derivative(self, scores: Floats, y: Floats) -> Floats:
        return log_loss_derivative(scores, y)

    def row_loss_and_derivative(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        return log_loss_and_derivative(scores, y)

    def row_second_derivative(self, scores: Floats, y: Floats) -> Floats:
        return sigmoid(scores) * sigmoid(-scores)

    def _first_guess(self, near: Floats, free: Mask) -> Floats:
        return np.where(free, 0, near)

    def _find_minimum(self, start: Floats, free: Mask) -> Floats | None:
        """None when a boundary separates the labels: the loss then falls for ever."""
        best = self._newton(start, free)
        if best is None or self.penalty:
            return best
        # Newton also comes to rest where every row that could object is infinitely sure.
        doubt = np.sqrt(self.row_second_derivative(self.design @ best, self.data.y))
        columns, _ = self._conditioned(self.design, free)
        rank, doubted = (
            np.linalg.matrix_rank(triangle(each), SINGULAR)
            for each in (columns, columns * doubt[:, None])
        )
        return best if doubted == rank else None

    def flaw(self, values: Floats, minimum: Floats | None, free: Mask) -> Finding | None:
        if minimum is not None or self.penalty:
            return super().flaw(values, minimum, free)
        is_right = (2 * self.data.y - 1) * (self.design @ values) > 0
        if is_right.all():
            return Finding("separated")
        return Finding("separable") if self.finds_any_minimum else None
