"""Models whose score is a weighted sum of columns. They differ only in each row's loss."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.data import Dataset
from gdviz.problems.basis import Basis
from gdviz.problems.problem import CLOSE_ENOUGH, Fit, chosen
from gdviz.wording import figure

_SINGULAR = 1e-12
_ROUNDING = 64 * np.finfo(float).eps
_NEWTON_STEPS = 100


class Regression(Fit):
    def __init__(self, data: Dataset, convention: str, basis: Basis) -> None:
        super().__init__(data, convention)
        self.basis = basis
        self.parameters = basis.parameters
        self.is_intercept = np.array([name == "intercept" for name in self.parameters])
        self.design = basis.design(data.x)
        self.cost = self.design.size
        self.small_design, self.small_target = _reduced(self.design, data.y)

    @abstractmethod
    def _row_loss(self, scores: Floats, y: Floats) -> Floats: ...

    @abstractmethod
    def _row_derivative(self, scores: Floats, y: Floats) -> Floats: ...

    def _summed(self, points: Floats, rows: Indices | slice) -> Floats:
        return np.asarray(
            np.sum(self._row_loss(points @ self.design[rows].T, self.data.y[rows]), axis=1)
        )

    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        design, y = self.design[chosen(rows)], self.data.y[chosen(rows)]
        return self._row_derivative(design @ values, y) @ design / self.divisor(rows)

    def predict(self, values: Floats, x: Floats) -> Floats:
        return self.basis.design(x) @ values

    def has_arrived(self, points: Floats, minimum: Floats | None, free: Mask) -> Mask:
        if minimum is None:
            return np.zeros(len(points), bool)
        rounding = _ROUNDING * np.abs(self.data.y).max()
        return self.gap(points, minimum) <= max(CLOSE_ENOUGH * self.spread, rounding)

    def gap(self, points: Floats, other: Floats) -> Floats:
        """A bound on how far any row's score differs between the points and `other`."""
        lengths: Floats = np.linalg.norm((points - other) @ self.small_design.T, axis=-1)
        return lengths * self._largest_share

    @cached_property
    def _largest_share(self) -> float:
        """The most of a score vector's length that can fall on one row: the root leverage."""
        sizes = self.column_lengths
        inverse = np.linalg.pinv(self.small_design / sizes, _SINGULAR) / sizes[:, None]
        blocks = np.array_split(self.design, self.design.size // 1_000_000 + 1)
        return min(1.0, max(float(np.linalg.norm(b @ inverse, axis=1).max()) for b in blocks))

    @cached_property
    def column_lengths(self) -> Floats:
        lengths = np.linalg.norm(self.small_design, axis=0)
        return np.where(lengths == 0, 1.0, lengths)

    def has_one_minimum(self, free: Mask) -> bool:
        columns = (self.small_design / self.column_lengths)[:, free]
        return bool(np.linalg.matrix_rank(columns, _SINGULAR) == free.sum())

    def least_squares(self, near: Floats, free: Mask) -> Floats:
        sizes, best = self.column_lengths[free], near.copy()
        if self.has_one_minimum(free):
            best[free] = 0  # A far-off point would only add its rounding.
        wanted = self.small_target - self.small_design @ best
        best[free] += (
            np.linalg.lstsq(self.small_design[:, free] / sizes, wanted, _SINGULAR)[0] / sizes
        )
        return best

    def typical_sizes(self) -> Floats:
        return self.spread * float(np.sqrt(len(self.data))) / self.column_lengths

    def to_data_units(self, values: Floats) -> Floats:
        return values @ self.basis.to_data.T

    def from_data_units(self, values: Floats) -> Floats:
        return np.linalg.solve(self.basis.to_data, values).astype(float)

    def equation(self, values: Floats) -> str:
        return f"{self.data.target} = {self._sum_in_words(values)}"

    def _sum_in_words(self, values: Floats) -> str:
        raw = self.to_data_units(values)
        # Terms that nearly cancel, as with a year for x, need more digits to predict anything.
        largest = np.abs(self.data.x).max(axis=0) ** np.arange(1, self.basis.degree + 1)
        cancelling = np.max(np.abs(raw[:-1]) * largest, initial=self.spread) / self.spread
        digits = int(np.clip(np.log10(cancelling) + 3.5, 4, 15 if np.isfinite(cancelling) else 4))
        if np.ptp(self.predict(values, self.data.x[:1000])) > 100 * self.spread:
            digits = 4
        terms = [
            f"{figure(weight, digits)} × {term}" + " (days since 1970)" * (term in self.data.dates)
            for weight, term in zip(raw, self.basis.terms, strict=False)
        ]
        return " + ".join([*terms, figure(raw[-1], digits)]).replace("+ -", "- ")


class Curved(Regression):
    """A convex loss with no formula for its minimum, which Newton's method finds instead."""

    @abstractmethod
    def _row_curvature(self, scores: Floats, y: Floats) -> Floats: ...

    def _newton(self, values: Floats, free: Mask) -> Floats | None:
        for _ in range(_NEWTON_STEPS):
            scores, step = self.design @ values, np.zeros_like(values)
            weights = np.sqrt(np.maximum(self._row_curvature(scores, self.data.y), 1e-300))
            wanted = self._row_derivative(scores, self.data.y) / weights
            columns = (self.design / self.column_lengths)[:, free] * weights[:, None]
            if not (np.isfinite(columns).all() and np.isfinite(wanted).all()):
                return None
            step[free] = np.linalg.lstsq(columns, wanted, _SINGULAR)[0] / self.column_lengths[free]
            if self.gap(step, 0 * step) <= 0.01 * CLOSE_ENOUGH * self.spread:
                return values - step
            tries = values - np.outer(0.5 ** np.arange(8), step)
            losses = self.loss(tries)
            # Rounding must not veto the last, tiny, full steps.
            values = tries[np.argmax(losses <= losses.min() * (1 + _ROUNDING))]
        return None


class PowerLoss(Curved):
    """The sum of |residual| ** power."""

    def __init__(self, data: Dataset, convention: str, basis: Basis, power: float) -> None:
        super().__init__(data, convention, basis)
        self.power = power
        total = {"ssr": "sum", "mse": "mean", "half-mse": "half the mean"}[convention]
        self.loss_words = f"{total} of |residual|^{power:g}"
        self.loss_name = f"{'Σ' if convention == 'ssr' else total + ' '}|r|^{power:g}"

    def _row_loss(self, scores: Floats, y: Floats) -> Floats:
        return np.abs(y - scores) ** self.power

    def _row_derivative(self, scores: Floats, y: Floats) -> Floats:
        derivative: Floats = np.sign(scores - y) * np.abs(scores - y) ** (self.power - 1)
        return self.power * derivative

    def _row_curvature(self, scores: Floats, y: Floats) -> Floats:
        distance: Floats = np.maximum(np.abs(y - scores), _ROUNDING * self.spread)
        return self.power * (self.power - 1) * distance ** (self.power - 2)

    def minimum(self, near: Floats, free: Mask) -> Floats | None:
        with np.errstate(all="ignore"):
            return None if self.power == 1 else self._newton(self.least_squares(near, free), free)


class Logistic(Curved):
    """The mean log loss of the probability that y is 1."""

    def __init__(self, data: Dataset, basis: Basis) -> None:
        super().__init__(data, "mse", basis)
        self.loss_name, self.loss_words = "log loss", "mean log loss"
        self.spread = 1.0

    def _row_loss(self, scores: Floats, y: Floats) -> Floats:
        return np.logaddexp(0, (1 - 2 * y) * scores)

    def _row_derivative(self, scores: Floats, y: Floats) -> Floats:
        return (1 - 2 * y) * sigmoid((1 - 2 * y) * scores)

    def _row_curvature(self, scores: Floats, y: Floats) -> Floats:
        return sigmoid(scores) * sigmoid(-scores)

    def predict(self, values: Floats, x: Floats) -> Floats:
        return sigmoid(super().predict(values, x))

    def minimum(self, near: Floats, free: Mask) -> Floats | None:
        """None when a boundary separates the labels: the loss then falls for ever."""
        with np.errstate(all="ignore"):
            best = self._newton(np.where(free, 0, near), free)
        if best is None:
            return None
        # Newton also comes to rest where every row that could object is infinitely sure.
        doubt = np.sqrt(self._row_curvature(self.design @ best, self.data.y))
        columns = (self.design / self.column_lengths)[:, free]
        rank = np.linalg.matrix_rank(columns, _SINGULAR)
        return best if np.linalg.matrix_rank(columns * doubt[:, None], _SINGULAR) == rank else None

    def equation(self, values: Floats) -> str:
        label = self.data.classes[1] if self.data.classes else "1"
        return f"P({self.data.target} = {label}) = σ({self._sum_in_words(values)})"


def sigmoid(scores: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -scores))


def _reduced(design: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A few rows with the same sum of squared residuals as all of them, at any parameters.

    They are the triangle of a QR factorisation of the centred columns, and one row of means.
    """
    columns = np.column_stack([design[:, :-1], y])
    means = np.where(np.ptp(columns, axis=0) == 0, columns[0], columns.mean(axis=0))
    columns -= means
    triangle = np.linalg.qr(columns, mode="r")
    root = np.sqrt(len(y))
    rows = np.vstack([triangle, root * means])
    ones = np.append(np.zeros(len(triangle)), root)
    return np.column_stack([rows[:, :-1], ones]), rows[:, -1]
