"""The columns that a regression's parameters multiply, and the way back to the data's units."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from math import comb
from typing import Self

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats, Indices
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.options import Settings

_MOST_NARROWING = 3
"""How many times narrower a penalty may make the valley before the scaling makes up for it."""


def standardiser(columns: Floats, *, centred: bool) -> tuple[Floats, Floats]:
    """What to subtract from each column and what then to divide it by."""
    columns = np.asfortranarray(columns)  # NumPy reduces each several times as fast then.
    constant = np.ptp(columns, axis=0) == 0
    if not centred:
        size = np.sqrt((columns**2).mean(axis=0))
        return np.zeros_like(size), np.where(size == 0, 1.0, size)
    shift = np.where(constant, columns[0], columns.mean(axis=0))
    return shift, np.where(constant, 1.0, columns.std(axis=0))


class Basis:
    """Features, or products of their powers, then a column of ones.

    Scaling without centring leaves each parameter a multiple of its raw self, so any can be fixed.
    """

    def __init__(
        self,
        data: Dataset,
        degree: int | None,
        *,
        scaled: bool,
        centred: bool,
        keeps_powers: bool = False,
    ) -> None:
        """`degree` is None for the features as they are.

        With `keeps_powers`, x is not centred before it is raised, so that each weight is a multiple
        of its raw self, and is 0 when that is.
        """
        self.is_polynomial = degree is not None
        self.degree = degree or 1
        self.powers = _powers(len(data.features), self.degree)
        """A row for each term: the power of each feature in it."""
        self.terms = tuple(
            self.term_name(row, data.features, "*", "^{}".format) for row in self.powers
        )
        self.are_z_scores = scaled and centred and self.degree == 1
        self._shift, self._size = np.zeros(len(self.terms)), np.ones(len(self.terms))
        self._x_shift, self._x_size = np.zeros(len(data.features)), np.ones(len(data.features))
        # Raw powers of a year are nearly the same column, so x is scaled before it is raised.
        if scaled and self.degree > 1:
            self._x_shift, self._x_size = standardiser(data.x, centred=centred and not keeps_powers)
        if scaled:
            self._shift, self._size = standardiser(self._raised(data.x), centred=centred)
        self.to_data = self._unraising() @ self._unscaling()

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> Self:
        degree = settings.degree or 1
        terms = comb(len(data.features) + degree, degree) - 1
        limits.refuse_above(limits.DATA_CELLS, len(data) * terms, "rows × terms")
        for largest in _largest(data.x):
            if degree * abs(np.log10(largest or 1)) > np.log10(limits.MAGNITUDE):
                raise GdvizError(
                    f"x to the power {degree} is outside the limits of {1 / limits.MAGNITUDE:g} to "
                    f"{limits.MAGNITUDE:g}. Change its units or lower the --degree."
                )
        held, data = [name.casefold() for name in settings.fix or ()], data.training or data
        is_raw = settings.penalises_raw_weights
        basis = cls(
            data,
            settings.degree,
            scaled=settings.is_scaled,
            centred=not held if degree > 1 else "intercept" not in held,
            # A ridge on raw weights means the same in any basis, so it keeps the best one.
            keeps_powers=bool(settings.l1 or (settings.l2 and not is_raw)),
        )
        if is_raw and settings.is_scaled and settings.l2:
            basis._even_out(settings.l2 / len(data))
        return basis

    def _even_out(self, l2_a_row: float) -> None:
        """A term of tiny spread has a huge raw weight, whose penalty would make a narrow valley."""
        narrowing = np.sqrt(l2_a_row) * np.linalg.norm(self.to_data[:-1, :-1], axis=0)
        self.are_z_scores &= bool(narrowing.max() <= _MOST_NARROWING)
        self._size = self._size * np.where(narrowing > _MOST_NARROWING, narrowing, 1)
        self.to_data = self._unraising() @ self._unscaling()

    @staticmethod
    def term_name(
        powers: Indices, features: Sequence[str], times: str, raised: Callable[[int], str]
    ) -> str:
        factors = zip(features, powers.tolist(), strict=True)
        return times.join(name + (raised(n) if n > 1 else "") for name, n in factors if n)

    @property
    def parameters(self) -> tuple[str, ...]:
        if len(self.terms) == 1:
            return ("slope", "intercept")
        names: list[str] = []
        for term in self.terms:
            while term in (*names, "intercept"):
                term += "_"
            names.append(term)
        return (*names, "intercept")

    def design(self, x: Floats) -> Floats:
        design = np.ones((len(x), len(self.terms) + 1))
        terms = np.subtract(self._raised(x), self._shift, out=design[:, :-1])
        terms /= self._size
        return design

    def largest_terms(self, x: Floats) -> Floats:
        """A bound on the size of each raw term."""
        return np.asarray(np.prod(_largest(x) ** self.powers, axis=1))

    def _raised(self, x: Floats) -> Floats:
        if self.degree == 1:
            return x
        columns = ((x - self._x_shift) / self._x_size).T
        # By multiplying: NumPy's power is many times slower on negative numbers.
        each_power = (np.vander(column, self.degree + 1, increasing=True).T for column in columns)
        factors = (each[n] for each, n in zip(each_power, self.powers.T, strict=True))
        return np.asarray(reduce(np.multiply, factors)).T

    def _unscaling(self) -> Floats:
        matrix = np.diag(np.append(1 / self._size, 1.0))
        matrix[-1, :-1] = -self._shift / self._size
        return matrix

    def _unraising(self) -> Floats:
        """The binomial theorem, from powers of scaled x to powers of x. Power 0 comes last."""
        if self.degree == 1:
            return np.eye(len(self.terms) + 1)
        powers = np.vstack([self.powers, np.zeros_like(self.powers[0])])
        matrix = np.ones((len(powers), len(powers)))
        for own, shift, size in zip(powers.T, self._x_shift, self._x_size, strict=True):
            binomials = np.zeros((self.degree + 1, self.degree + 1))
            for power in range(self.degree + 1):
                for part in range(power + 1):
                    rest = (-shift / size) ** (power - part)
                    binomials[part, power] = comb(power, part) * rest / size**part
            matrix *= binomials[np.ix_(own, own)]
        return matrix


def _largest(x: Floats) -> Floats:
    return np.array([np.abs(column).max() for column in x.T])


def _powers(features: int, degree: int) -> Indices:
    """In scikit-learn's order: x, y, then x², xy, y², and so on."""
    terms = (
        np.bincount(factors, minlength=features)
        for total in range(1, degree + 1)
        for factors in combinations_with_replacement(range(features), total)
    )
    return np.array(list(terms))
