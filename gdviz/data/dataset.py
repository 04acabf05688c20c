"""The samples that a model is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats, Indices, Mask, read_only
from gdviz.errors import GdvizError
from gdviz.files import Input
from gdviz.text import count, listed

Reason = Literal["identifier", "index", "dates", "labels", "text", "mixed", "empty"]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Finite numbers with names: `x` has one row a sample and one column a feature."""

    x: Floats
    y: Floats
    features: tuple[str, ...]
    target: str
    dates: tuple[str, ...] = ()
    """The features that are dates, held as days since 1970-01-01."""
    classes: tuple[str, str] | None = None
    """For classification, the labels that y's 0 and 1 stand for."""
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each feature that was text, the labels that its 0, 1 and so on stand for."""
    guessed: bool = False
    """Whether gdviz chose columns that the user did not name."""
    left_out: tuple[tuple[str, Reason], ...] = ()
    """The columns that it passed over in choosing, each with why."""
    notes: tuple[str, ...] = ()
    """What the user should hear about the reading, such as rows left out."""
    first_gap: str | None = None
    """Where the first missing value was, such as "line 4, column 'y'". Its row is left out."""
    inputs: tuple[Input, ...] = ()
    """The files that were read, if any."""
    held_out: "Dataset | None" = None
    """Further samples, which are only scored."""
    training: "Dataset | None" = None
    """For held-out samples, those whose means and deviations scale them."""

    def __post_init__(self) -> None:
        rows = len(self.y) + len(self.held_out or ())
        limits.refuse_above(limits.ROWS, rows, "rows")
        limits.refuse_above(limits.FEATURES, len(self.features), "features")
        cells = rows * len(self.features)
        limits.refuse_above(limits.DATA_CELLS, cells, "cells (rows times features)")
        object.__setattr__(self, "x", read_only(self.x))
        object.__setattr__(self, "y", read_only(self.y))
        if self.y.ndim != 1 or self.x.shape != (len(self.y), len(self.features)):
            raise GdvizError(
                f"x has shape {self.x.shape} and y has shape {self.y.shape}: "
                f"both need one row a sample, and x needs {len(self.features)} column(s)."
            )
        if not self.x.size:
            raise GdvizError("There is nothing to fit: the data needs a row and a feature.")
        if not (np.isfinite(self.x).all() and np.isfinite(self.y).all()):
            raise GdvizError("The data holds a value that is not a finite number.")
        for name, column in zip((*self.features, self.target), (*self.x.T, self.y), strict=True):
            size = np.abs(column).max()
            if size and not 1 / limits.MAGNITUDE <= size <= limits.MAGNITUDE:
                raise GdvizError(
                    f"Column {name!r} reaches {size:.3g}, outside the limits of "
                    f"{1 / limits.MAGNITUDE:g} to {limits.MAGNITUDE:g}. Change its units."
                )

    def __repr__(self) -> str:
        return (
            f"<Dataset: {count(len(self), 'row')}; {self.target} against {listed(self.features)}>"
        )

    def __len__(self) -> int:
        return len(self.y)

    @property
    def samples(self) -> Floats:
        """A new array with a row for each: its features, then its y."""
        return np.column_stack([self.x, self.y])

    @property
    def has_two_values(self) -> bool:
        """Whether y has, as it does for two labels."""
        low, high = self.y.min(), self.y.max()
        return bool(low < high and ((self.y == low) | (self.y == high)).all())

    def has_same_samples(self, other: "Dataset") -> bool:
        return np.array_equal(self.x, other.x) and np.array_equal(self.y, other.y)

    def with_samples(self, x: Floats, y: Floats) -> "Dataset":
        """Other rows of the same columns."""
        return replace(self, x=x, y=y, held_out=None)

    def only(self, rows: Mask | Indices) -> "Dataset":
        return self.with_samples(self.x[rows], self.y[rows])
