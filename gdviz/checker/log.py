"""What somebody's loop printed or recorded, as numbers."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.text import Phrase

_HUGE = 1e120
"""Squares of larger values are about to overflow, so nothing can be checked by them."""
_HOLDS_A_FRACTION = 2**20
"""A larger float may be whole only because single precision has no bits left for a fraction."""


@dataclass(frozen=True, eq=False)
class Log:
    """`cells` has a row for each printed one: the parameters, and then the loss."""

    cells: Floats
    """NaN where nothing was printed."""
    rounding: Floats
    """For each cell, how far it may lie from the number that the loop held."""
    is_broken: Mask
    """The cells that were printed as NaN or as infinite."""
    numbers: Indices
    """The log's own count of its rows, or 0, 1, 2 and so on."""
    is_numbered: bool
    has_start: bool = False
    """Whether the first row is known to be from before the loop, whatever its number."""
    loss_key: str = ""
    """What it calls its loss, such as "rmse"."""
    are_whole: bool = False
    """Whether its parameters were printed with no decimal point."""
    rates: Floats = field(default_factory=lambda: np.empty(0))
    """For each row, if it gives any."""
    batches: list[Indices | None] = field(default_factory=list)
    account: Phrase | None = None
    """How it was read."""
    is_guessed: bool = False
    """Whether its columns had no names."""
    example: str = ""
    """A line of code that would print a clear one."""

    @property
    def is_from_text(self) -> bool:
        """Whether it was read from text or a table, where a name may not mean what it seems to."""
        return bool(self.example)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def values(self) -> Floats:
        return self.cells[:, :-1]

    @cached_property
    def is_checkable(self) -> Mask:
        """The cells that hold a number of a workable size."""
        limits = np.append(np.full(self.values.shape[1], _HUGE), _HUGE**2)
        return np.asarray(np.abs(self.cells) < limits)

    @cached_property
    def printed(self) -> Mask:
        """For each parameter, whether it has a column."""
        return np.asarray((~np.isnan(self.values) | self.is_broken[:, :-1]).any(axis=0))

    @cached_property
    def has_loss(self) -> bool:
        return bool((~np.isnan(self.cells[:, -1]) | self.is_broken[:, -1]).any())

    @cached_property
    def rows(self) -> Indices:
        """Those with something to check."""
        return np.flatnonzero(self.is_checkable.any(axis=1))

    @cached_property
    def is_frozen(self) -> bool:
        """Whether it has several rows, and all are the same."""
        cells = self.cells[:, self.is_checkable.any(axis=0)]
        is_same = (np.nanmax(cells, axis=0) == np.nanmin(cells, axis=0)).all()
        return bool(len(self.rows) > 1 and is_same and not self.is_broken.any())

    @cached_property
    def middles(self) -> Floats:
        """Of what each cell may stand for. A printed -0.00 is known to lie below zero."""
        return np.where(self._is_minus_zero, -self.rounding / 2, self.cells)

    @cached_property
    def radii(self) -> Floats:
        return np.where(self._is_minus_zero, self.rounding / 2, self.rounding)

    @property
    def _is_minus_zero(self) -> Mask:
        return np.asarray((self.cells == 0) & np.signbit(self.cells))

    @cached_property
    def without_loss(self) -> Self:
        cells, is_broken = self.cells.copy(), self.is_broken.copy()
        cells[:, -1], is_broken[:, -1] = np.nan, False
        return replace(self, cells=cells, is_broken=is_broken)

    @cached_property
    def has_only_whole_values(self) -> bool:
        """But for the first row, which may be a start that was not yet cut."""
        values = self.values[1:][self.is_checkable[1:, :-1]]
        return bool(len(values) and (values == np.round(values)).all())

    @cached_property
    def lacks_fractions(self) -> bool:
        """Whether its values are whole even where a float could have held a fraction."""
        sizes = np.abs(self.values[1:])
        is_telling = (sizes > 0) & (sizes < _HOLDS_A_FRACTION)
        return self.has_only_whole_values and bool(is_telling.any())

    @cached_property
    def may_be_single(self) -> bool:
        """Whether every parameter, or else every loss, could be a number of single precision."""
        columns = np.s_[:, :-1] if self.printed.any() else np.s_[:, -1]
        cells, rounding = self.cells[columns], self.rounding[columns]
        with np.errstate(all="ignore"):
            gaps = np.abs(cells - cells.astype(np.float32))
        return not (gaps > 1.001 * rounding + 1e-15 * np.abs(cells)).any()

    def bits(self, rows: Indices, start: Floats, slack: Floats | float) -> Floats:
        """For each cell, the information in its change from the row before."""
        seen = np.where(self.is_checkable[rows], self.cells[rows], np.nan)
        # The loss is unknown before the first row, so there all of its digits count.
        changes = np.abs(np.diff(seen, axis=0, prepend=np.append(start, 0)[None]))
        changes = np.where(np.isnan(changes), np.abs(seen), changes)
        changes[:1] = np.minimum(changes[:1], np.abs(seen[:1]))
        with np.errstate(all="ignore"):
            bits = np.log2(1 + changes / (2 * (self.radii[rows] + slack)))
        return np.asarray(np.nan_to_num(bits.clip(max=53)))

    def number(self, row: int) -> int:
        return int(self.numbers[row])
