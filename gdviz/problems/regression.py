"""Models whose score is a weighted sum of columns. They differ only in each row's loss."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, final

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.data import Dataset
from gdviz.findings import Finding
from gdviz.problems.basis import Basis
from gdviz.problems.lasso import lasso
from gdviz.problems.neighbourhood import CLOSE_ENOUGH
from gdviz.problems.reduction import lengths_of, reduced
from gdviz.problems.scored import Backward, Scored
from gdviz.problems.structure import Factor, Link
from gdviz.text import Exponent, Words

SINGULAR = 1e-12
ROUNDING = 64 * np.finfo(float).eps
_VISIBLE_GAP = 0.05
"""As a fraction of the spread of y."""
_ILL_CONDITIONED = 5
_CLEARLY = 1e-6
"""Less than an L1 slope by this fraction of it, a pull cannot be that slope with rounding."""
_FEWEST_DIGITS, _MOST_DIGITS = 4, 15


class Regression(Scored):
    """A subclass gives `row_loss` and `row_derivative`, for a loss convex in the score."""

    is_weighted_sum = can_scale = True
    link: Link | None = None
    """For a model whose prediction is not the score itself."""

    def __init__(self, data: Dataset, convention: str | None, basis: Basis) -> None:
        super().__init__(data, convention)
        self.basis = basis
        self.parameters = basis.parameters
        self.is_straight = not (basis.is_polynomial or self.link)
        self.has_powers = basis.degree > 1
        if not self.link:
            self.model_key = "polynomial" if basis.is_polynomial else "linear"
        self.design = basis.design(data.x)
        self.cost, self.width = self.design.size, len(self.parameters)
        self.small_design, self.small_target, self._means = reduced(self.design, data.y)

    def forward(self, points: Floats, rows: Indices | slice) -> Floats:
        return points @ self._design_of(rows).T

    def forward_and_back(self, values: Floats, rows: Indices | slice) -> tuple[Floats, Backward]:
        design = self._design_of(rows)
        return design.dot(values), design.T.dot

    def _design_of(self, rows: Indices | slice) -> Floats:
        # For a batch, `take` is several times as quick as indexing.
        return self.design[rows] if isinstance(rows, slice) else self.design.take(rows, 0)

    def scores(self, values: Floats, x: Floats) -> Floats:
        return self.basis.design(x) @ values

    @final
    def predict(self, values: Floats, x: Floats) -> Floats:
        scores = self.scores(values, x)
        return self.link.function(scores) if self.link else scores

    def chain_factors(self, values: Floats, parameter: int, rows: Indices) -> list[Factor]:
        if self.is_intercept[parameter]:
            return [Factor("one")]
        return [Factor("input", parameter, self.design[rows, parameter])]

    def estimate_minimum(self, near: Floats, free: Mask) -> Floats | None:
        return None if self.link else self.least_squares(near, free)

    def isolated_minima(self, minimum: Floats | None, free: Mask) -> Floats:
        return super().isolated_minima(minimum if self._is_unique(minimum, free) else None, free)

    def dead_end(self, values: Floats, free: Mask, *, has_stopped: bool) -> str | None:
        return None  # A convex loss has none.

    def has_arrived(
        self, points: Floats, minimum: Floats | None, free: Mask, losses: Floats | None = None
    ) -> Mask:
        if not self.can_arrive(minimum):
            return np.zeros(len(points), bool)
        if minimum is None:
            return super().has_arrived(points, minimum, free)
        is_near = self.gap(points, minimum) <= self._close_enough
        if self.has_l1 and is_near.any():
            is_near &= ~points[:, free & self._held_at_zero(minimum)].any(axis=1)
        return is_near

    @cached_property
    def _close_enough(self) -> float:
        return max(CLOSE_ENOUGH * self.spread, ROUNDING * float(np.abs(self.data.y).max()))

    def _held_at_zero(self, minimum: Floats | None) -> Mask:
        """The weights that an L1 penalty keeps at 0 in every minimum."""
        if minimum is None or not self.has_l1:
            return np.zeros(len(self.parameters), bool)
        pull = np.abs(self._data_gradient(minimum, None))
        return np.asarray((minimum == 0) & (pull < (1 - _CLEARLY) * self.corner_slopes()))

    def _is_unique(self, minimum: Floats | None, free: Mask) -> bool:
        if self.penalty and self.penalty.l2:
            return True
        return self._has_one_minimum(free & ~self._held_at_zero(minimum))

    def is_far(self, values: Floats, minimum: Floats | None) -> bool:
        return minimum is not None and bool(self.gap(values, minimum) > _VISIBLE_GAP * self.spread)

    def flaw(self, values: Floats, minimum: Floats | None, free: Mask) -> Finding | None:
        if self._is_unique(minimum, free):
            return None
        data = self.data
        if len(data) < free.sum():
            return Finding("too-few-rows", {"rows": len(data), "parameters": int(free.sum())})
        for name, column in zip(data.features, data.x.T, strict=True):
            if not np.ptp(column):
                return Finding("constant-feature", {"feature": name})
        return Finding("dependent-powers" if self.has_powers else "dependent-features")

    def needs_scaling(self, free: Mask) -> bool:
        return bool(np.linalg.cond(self._hessian_root[:, free]) > _ILL_CONDITIONED)

    def gap(self, points: Floats, other: Floats) -> Floats:
        """A bound on how far any row's score differs between the points and `other`."""
        lengths: Floats = np.linalg.norm((points - other) @ self._hessian_root.T, axis=-1)
        return lengths * self._root_leverage

    @property
    def _hessian_root(self) -> Floats:
        """The reduced rows and an L2 penalty's, which tell apart weights that the data cannot."""
        if not (self.penalty and self.penalty.l2):
            return self.small_design
        return np.vstack([self.small_design, self.penalty.l2_rows])

    @cached_property
    def _root_leverage(self) -> float:
        """The most of a score vector's length that can fall on one row."""
        free = np.ones(len(self.parameters), bool)
        columns, back = self._conditioned(self.small_design, free)
        whitening = np.linalg.pinv(columns, SINGULAR) * back.diagonal()[:, None]
        blocks = np.array_split(self.design, self.design.size // 100_000 + 1)
        rows = ((block - self._means) @ whitening for block in blocks)
        return min(1.0, max(float(np.einsum("ij,ij->i", e, e).max()) for e in rows) ** 0.5)

    def _conditioned(self, design: Floats, free: Mask) -> tuple[Floats, Floats]:
        """The free columns, centred and of length 1, and the matrix from their weights to ours.

        Left as it is, a timestamp is so like the column of ones that the two count as one.
        """
        # Only a free intercept can make up for centring.
        shift = self._means if free[-1] else np.zeros_like(self._means)
        lengths = lengths_of(self.small_design - np.outer(self.small_design[:, -1], shift))
        back = np.eye(len(shift))
        back[-1] -= shift
        columns = design[:, free] - np.outer(design[:, -1], shift[free])
        columns /= lengths[free]
        return columns, (back / lengths)[:, free]

    def _has_one_minimum(self, free: Mask) -> bool:
        columns, _ = self._conditioned(self.small_design, free)
        return not free.any() or bool(np.linalg.matrix_rank(columns, SINGULAR) == free.sum())

    def least_squares(self, near: Floats, free: Mask) -> Floats:
        # Where the answer is unique, a far-off point would only add its rounding.
        base = np.where(free, 0, near) if self._has_one_minimum(free) else near
        columns, back = self._conditioned(self.small_design, free)
        wanted = self.small_target - self.small_design @ base
        return np.asarray(base + back @ np.linalg.lstsq(columns, wanted, SINGULAR)[0])

    def _with_penalty(self, rows: Floats, target: Floats, base: Floats, back: Floats) -> Floats:
        """The base + back @ u for which |rows @ u - target|² plus the penalty is least."""
        assert self.penalty is not None
        rows = np.vstack([rows, self.penalty.l2_rows @ back])
        target = np.append(target, -self.penalty.l2_rows @ base)
        # Each column to length 1 again, because a penalty can outweigh the data by any factor.
        lengths = lengths_of(rows)
        rows, back = rows / lengths, back / lengths
        if self.penalty.l1:
            return np.asarray(
                base + back @ lasso(rows, target, self.penalty.l1_slopes @ np.abs(back) / 2)
            )
        return np.asarray(base + back @ np.linalg.lstsq(rows, target, SINGULAR)[0])

    def raw_weight_units(self) -> tuple[Floats, Floats | None]:
        mixing = np.where(self.is_intercept[:, None], 0, self.basis.to_data)
        units = mixing.diagonal()
        return units, None if np.array_equal(mixing, np.diag(units)) else mixing

    def typical_sizes(self) -> Floats:
        return self.spread * float(np.sqrt(len(self.data))) / lengths_of(self.small_design)

    def to_data_units(self, values: Floats) -> Floats:
        return values @ self.basis.to_data.T

    def from_data_units(self, values: Floats) -> Floats:
        # The weights do not depend on the intercept. Solved without it, a 0 stays exactly 0.
        to_data = self.basis.to_data
        weights = np.linalg.solve(to_data[:-1, :-1], values[:-1])
        return np.append(weights, values[-1] - to_data[-1, :-1] @ weights)

    def label(self, parameter: int, words: Words) -> str:
        if self.is_named_by_role(parameter):
            return super().label(parameter, words)
        feature = self._feature(parameter, words)
        return words("parameter.weight", feature=feature, symbol=words.weight(parameter + 1))

    def symbol(self, parameter: int, words: Words) -> str:
        has_letter = words.has_symbols and not self.is_named_by_role(parameter)
        return words.weight(parameter + 1) if has_letter else self.label(parameter, words)

    def _feature(self, parameter: int, words: Words) -> str:
        if self.has_powers:
            return self._term(parameter, self.data.features, words)
        return self.parameters[parameter]

    def _term(self, parameter: int, names: Sequence[str], words: Words) -> str:
        powers = self.basis.powers[parameter]
        return self.basis.term_name(powers, names, " × ", lambda n: words.of(Exponent(n)))

    def scaled_as(self, parameter: int) -> Literal["per-deviation", "at-mean", "other"]:
        if not self.basis.are_z_scores:
            return "other"
        return "at-mean" if self.is_intercept[parameter] else "per-deviation"

    def equation(self, values: Floats, words: Words, *, brief: bool = False) -> str:
        brief = brief and len(self.data.features) == 1
        total, target = (
            self._sum_as_text(values, words, brief),
            self.predicted_name(words, brief=brief),
        )
        if self.link:
            total = f"{words.name('function', self.link.name)}({total})"
        return f"{target} = {total}"

    def _sum_as_text(self, values: Floats, words: Words, brief: bool) -> str:
        *weights, intercept = self.to_data_units(values).tolist()
        digits, terms = self._digits_needed(values), []
        for n, weight in enumerate(weights):
            if not weight and self.has_l1:
                continue  # The penalty has removed this term.
            name = self._term(n, self.data.features, words)
            if name in self.data.dates:
                name = words("equation.date", feature=name)
            power = words.of(Exponent(n + 1)) if n else ""
            times = f"x{power}" if brief else f" × {name}"
            if brief and self.data.dates:
                times = f" × {words('equation.days')}{power}"
            terms.append(words.number(weight, digits) + times)
        return words.sum([*terms, words.number(intercept, digits)])

    @cached_property
    def _largest_terms(self) -> Floats:
        return self.basis.largest_terms(self.data.x)

    def _digits_needed(self, values: Floats) -> int:
        """Terms that nearly cancel, as with a year for x, need more digits to predict anything."""
        terms = np.abs(self.to_data_units(values)[:-1]) * self._largest_terms
        cancelling = terms.max(initial=self.spread) / self.spread
        if not _FEWEST_DIGITS + 1 <= (digits := np.log10(cancelling) + 3.5) < np.inf:
            return _FEWEST_DIGITS
        is_wild = np.ptp(self.predict(values, self.data.x[:1000])) > 100 * self.spread
        return _FEWEST_DIGITS if is_wild else int(min(digits, _MOST_DIGITS))
