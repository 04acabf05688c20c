"""What the engine and the panels may ask of any problem."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Self

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.data import Dataset
from gdviz.findings import Finding
from gdviz.options import refuse_unknown

CLOSE_ENOUGH = 1e-6
"""How near the minimum counts as there, as a share of the problem's own scale."""
_CELLS_AT_ONCE = 500_000


class Problem(ABC):
    parameters: tuple[str, ...]
    is_intercept: Mask
    loss_name: str
    """Short, for an axis: "SSR"."""
    loss_words: str
    """In full: "sum of squared residuals"."""
    hessian: Floats | None = None
    """The matrix of second derivatives, where it is the same everywhere."""
    cost = 1
    """About how many numbers one evaluation of the loss works through."""
    data: Dataset | None = None
    is_bounded_below = False
    is_smooth = True
    """Whether the derivative fades gently towards the minimum."""
    finds_any_minimum = False
    """Whether None from `minimum` proves that there is none."""

    @abstractmethod
    def _loss(self, points: Floats, rows: Indices | None) -> Floats: ...

    @abstractmethod
    def gradient(self, values: Floats, rows: Indices | None = None) -> Floats:
        """The derivatives at one point, from every row or from those of a batch."""

    @abstractmethod
    def equation(self, values: Floats) -> str: ...

    def loss(self, values: Floats, rows: Indices | None = None) -> Floats:
        """At one point or at an array of them, whose last axis is the parameters."""
        points = values.reshape(-1, values.shape[-1])
        block = max(1, _CELLS_AT_ONCE // self.cost)
        with np.errstate(all="ignore"):
            losses = [self._loss(points[n : n + block], rows) for n in range(0, len(points), block)]
        return np.concatenate(losses).reshape(values.shape[:-1])

    def minimum(self, near: Floats, free: Mask) -> Floats | None:
        """The exact minimum over the free parameters, if known; of several, the nearest."""
        return None

    def estimate_minimum(self, near: Floats, free: Mask) -> Floats | None:
        """A rough one, to size the first steps by where `minimum` gives none."""
        return None

    @abstractmethod
    def has_arrived(self, points: Floats, minimum: Floats | None, free: Mask) -> Mask:
        """For each point, whether the descent is over, by a rule that is free of units."""

    def is_far(self, values: Floats, minimum: Floats | None) -> bool:
        """Whether a known minimum is visibly elsewhere."""
        return False

    def dead_end(self, values: Floats, free: Mask, *, has_stopped: bool) -> str | None:
        """The code of a finding, if descent cannot leave this point though it is no minimum."""
        return None

    def flaw(self, values: Floats, minimum: Floats | None, free: Mask) -> Finding | None:
        """Why there is no single minimum to find, if that is so. `values` are the last."""
        return None

    def needs_scaling(self, free: Mask) -> bool:
        """Whether descent would go much better on z-scores of the data."""
        return False

    def default_start(self, seed: int) -> Floats:
        return np.zeros(len(self.parameters))

    def typical_sizes(self) -> Floats:
        """For each parameter, a change that makes a visible difference."""
        return np.ones(len(self.parameters))

    def to_data_units(self, values: Floats) -> Floats:
        return values

    def from_data_units(self, values: Floats) -> Floats:
        return values

    def thinned(self, most_rows: int) -> Self:
        """A cheaper stand-in whose loss is close to this one's."""
        return self

    def index(self, name: str) -> int:
        folded = {each.casefold(): each for each in self.parameters}
        name = name if name in self.parameters else folded.get(name.strip().casefold(), name)
        refuse_unknown([name], self.parameters, "parameter")
        return self.parameters.index(name)

    def free(self, fixed: Mapping[str, float] | None) -> Mask:
        held = [self.index(name) for name in fixed or ()]
        return ~np.isin(np.arange(len(self.parameters)), held)


class Fit(Problem):
    """A problem with data: the loss is the sum of one term a row, divided by `divisor`."""

    data: Dataset
    is_bounded_below = True

    def __init__(self, data: Dataset, convention: str) -> None:
        self.data = data
        self.convention = convention
        self.spread = float(data.y.std() if np.ptp(data.y) else abs(data.y[0])) or 1.0
        self.loss_name, self.loss_words = {
            "ssr": ("SSR", "sum of squared residuals"),
            "mse": ("MSE", "mean squared error"),
            "half-mse": ("half-MSE", "half the mean squared error"),
        }[convention]
        self._stand_ins: Indices | None = None

    @abstractmethod
    def predict(self, values: Floats, x: Floats) -> Floats:
        """The model's y for rows of features, both in the data's own units."""

    @abstractmethod
    def _summed(self, points: Floats, rows: Indices | slice) -> Floats: ...

    def divisor(self, rows: Indices | None = None) -> int:
        count = len(self.data.y) if rows is None else len(rows)
        return 1 if self.convention == "ssr" else count if self.convention == "mse" else 2 * count

    def _loss(self, points: Floats, rows: Indices | None) -> Floats:
        if rows is None and self._stand_ins is not None:
            fraction = len(self._stand_ins) / len(self.data)
            return self._summed(points, self._stand_ins) / fraction / self.divisor()
        return self._summed(points, chosen(rows)) / self.divisor(rows)

    def thinned(self, most_rows: int) -> Self:
        if len(self.data) <= most_rows:
            return self
        thin = copy.copy(self)
        thin._stand_ins = sample_of(len(self.data), most_rows)
        thin.cost = self.cost * most_rows // len(self.data)
        return thin


def chosen(rows: Indices | None) -> Indices | slice:
    return slice(None) if rows is None else rows


def sample_of(count: int, most: int) -> Indices:
    """The same random rows every time, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.RandomState(0).choice(count, most, replace=False))
