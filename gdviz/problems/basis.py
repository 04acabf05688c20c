"""The columns that a regression's parameters multiply, and the way back to the data's units."""

from math import comb
from typing import Self

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.options import Settings


def standardiser(columns: Floats, *, centred: bool) -> tuple[Floats, Floats]:
    """What to subtract from each column and what then to divide it by."""
    constant = np.ptp(columns, axis=0) == 0
    if not centred:
        size = np.sqrt((columns**2).mean(axis=0))
        return np.zeros_like(size), np.where(size == 0, 1.0, size)
    shift = np.where(constant, columns[0], columns.mean(axis=0))
    return shift, np.where(constant, 1.0, columns.std(axis=0))


class Basis:
    """Features, or powers of one feature, then a column of ones.

    Scaling without centring leaves each parameter a multiple of its raw self, so any can be fixed.
    """

    def __init__(self, data: Dataset, degree: int | None, *, scaled: bool, centred: bool) -> None:
        """`degree` is None for the features as they are."""
        self.is_polynomial, self.is_centred = degree is not None, centred
        self.degree = degree = degree or 1
        name = data.features[0]
        powers = tuple(f"{name}^{power}" for power in range(2, degree + 1))
        self.terms = (*data.features, *powers)
        count = len(self.terms)
        self._shift, self._size = np.zeros(count), np.ones(count)
        self._x_shift, self._x_size = 0.0, 1.0
        # Raw powers of a year are nearly the same column, so x is scaled before it is raised.
        if scaled and degree > 1:
            self._x_shift, self._x_size = map(float, standardiser(data.x[:, 0], centred=centred))
        if scaled:
            self._shift, self._size = standardiser(self._raised(data.x), centred=centred)
        self.to_data = self._unraising() @ self._unscaling()

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> Self:
        degree = settings.degree or 1
        limits.refuse_above(limits.DATA_CELLS, len(data) * degree, "rows × degree")
        if degree * abs(np.log10(np.abs(data.x).max() or 1)) > np.log10(limits.MAGNITUDE):
            raise GdvizError(
                f"x to the power {degree} is outside the limits of {1 / limits.MAGNITUDE:g} to "
                f"{limits.MAGNITUDE:g}. Change its units or lower the --degree."
            )
        held = [name.casefold() for name in settings.fix or ()]
        centred = not held if degree > 1 else "intercept" not in held
        return cls(data, settings.degree, scaled=settings.is_scaled, centred=centred)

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
        return np.column_stack([(self._raised(x) - self._shift) / self._size, np.ones(len(x))])

    def _raised(self, x: Floats) -> Floats:
        if self.degree == 1:
            return x
        return np.power((x - self._x_shift) / self._x_size, np.arange(1, self.degree + 1))

    def _unscaling(self) -> Floats:
        matrix = np.diag(np.append(1 / self._size, 1.0))
        matrix[-1, :-1] = -self._shift / self._size
        return matrix

    def _unraising(self) -> Floats:
        """The binomial theorem, from powers of scaled x to powers of x. Power 0 comes last."""
        if self.degree == 1:
            return np.eye(len(self.terms) + 1)
        matrix = np.zeros((self.degree + 1, self.degree + 1))
        offset = -self._x_shift / self._x_size
        for power in range(self.degree + 1):
            for part in range(power + 1):
                coefficient = comb(power, part) * offset ** (power - part) / self._x_size**part
                matrix[part - 1, power - 1] = coefficient
        return matrix
