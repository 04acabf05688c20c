"""The record of one descent."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from gdviz.arrays import Floats, Indices, Mask, read_only
from gdviz.data import Dataset
from gdviz.files import Input
from gdviz.findings import Diagnosis
from gdviz.options import Settings
from gdviz.problems import Problem
from gdviz.trace.batches import batch_rows

Status = Literal["converged", "not-converged", "diverged", "frozen"]


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """For T iterations and P parameters: values[t + 1] = values[t] - steps[t]."""

    problem: Problem
    settings: Settings
    status: Status
    values: Floats
    """T + 1 rows of P; row 0 is the start."""
    loss: Floats
    derivatives: Floats
    """T rows of P: those that each iteration used."""
    steps: Floats
    _: KW_ONLY
    rates: Floats | None = None
    """One for each parameter; None for a recorded loop, whose rates are its own affair."""
    findings: Diagnosis = field(default_factory=Diagnosis)
    """What went wrong and what to try, as data."""
    chosen: tuple[str, ...] = ()
    """The settings that gdviz picked: rates, the scale or the columns."""
    stride: int = 1
    """Iterations from one row to the next: more than 1 only for a log that skips some."""
    read_from: tuple[Input, ...] = ()
    """The saved trace or the log that the rows came from, if any."""

    def __post_init__(self) -> None:
        for name in ("values", "loss", "derivatives", "steps"):
            object.__setattr__(self, name, read_only(getattr(self, name)))
        if self.rates is not None:
            object.__setattr__(self, "rates", read_only(self.rates))

    __iter__ = None  # Or Python would try to iterate by indexing with 0, 1, 2.

    def __getitem__(self, parameter: str) -> Floats:
        return self.values[:, self.problem.index(parameter)]

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.problem.parameters

    @property
    def iterations(self) -> int:
        return len(self.steps)

    @property
    def data(self) -> Dataset | None:
        return self.problem.data

    @property
    def inputs(self) -> tuple[Input, ...]:
        """The files behind this trace, which nothing made from it may replace."""
        return (*self.read_from, *(self.data.inputs if self.data else ()))

    @property
    def result(self) -> dict[str, float]:
        """The final values in the data's own units, even when the descent was scaled."""
        final = self.problem.to_data_units(self.values[-1]).tolist()
        held = {self.problem.index(name): v for name, v in (self.settings.fix or {}).items()}
        return {name: held.get(n, final[n]) for n, name in enumerate(self.parameters)}

    @cached_property
    def free(self) -> Mask:
        return self.problem.free(self.settings.fix)

    @cached_property
    def minimum(self) -> Floats | None:
        """The exact minimum, where one is known, in the units of `values`."""
        return self.problem.minimum(self.values[0 if self.status == "diverged" else -1], self.free)

    @property
    def has_batches(self) -> bool:
        return self.settings.batch_size is not None

    @property
    def takes_turns(self) -> bool:
        """Whether, from one row to the next, the parameters moved one after another."""
        return self.settings.is_sequential and self.stride == 1

    def rates_at(self, iteration: int) -> Floats | None:
        """Those of one iteration. Whatever shows an iteration's rate asks here."""
        return self.rates

    def is_frozen(self, iteration: int, parameter: int) -> bool:
        """Whether it stood still in this iteration, though on a slope."""
        step, derivative = self.steps[iteration, parameter], self.derivatives[iteration, parameter]
        return bool(derivative and not step)

    def seen_by(self, iteration: int, parameter: int) -> Floats:
        """The values at which an iteration worked out this parameter's derivative."""
        moved = parameter if self.settings.is_sequential else 0
        return np.append(self.values[iteration + 1, :moved], self.values[iteration, moved:])

    def batch(self, iteration: int) -> Indices | None:
        """The rows that an iteration used, or None for all of them."""
        size = self.settings.batch_size
        if size is None or self.data is None:
            return None
        return batch_rows(len(self.data), size, self.settings.seed, iteration)


def rates_of(problem: Problem, settings: Settings) -> Floats:
    """NaN where the settings give none."""
    for_weights = settings.lr_slope or settings.lr or np.nan
    for_intercepts = settings.lr_intercept or settings.lr or np.nan
    return np.where(problem.is_intercept, for_intercepts, for_weights)
