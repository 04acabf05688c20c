"""The record of one descent."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gdviz.arrays import Floats, Indices, Mask, read_only
from gdviz.data import Dataset
from gdviz.files import Input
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
    diagnosis: str = ""
    """What went wrong and what to try, or nothing."""
    chosen: tuple[str, ...] = ()
    """The settings that gdviz picked: rates, the scale or the columns."""
    stride: int = 1
    """Iterations from one row to the next: more than 1 only for a log that skips some."""
    read_from: tuple[Input, ...] = ()
    """The saved trace or the log that the rows came from, if any."""

    def __post_init__(self) -> None:
        for name in ("values", "loss", "derivatives", "steps"):
            object.__setattr__(self, name, read_only(getattr(self, name)))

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

    @property
    def equation(self) -> str:
        with np.errstate(all="ignore"):
            return self.problem.equation(self.values[-1])

    @cached_property
    def free(self) -> Mask:
        return self.problem.free(self.settings.fix)

    @cached_property
    def rates(self) -> Floats | None:
        """One for each parameter; None for a recorded loop, whose rates are its own affair."""
        return rates_of(self.problem, self.settings) if self.settings.has_rate else None

    @cached_property
    def minimum(self) -> Floats | None:
        """The exact minimum, where one is known, in the units of `values`."""
        return self.problem.minimum(self.values[0 if self.status == "diverged" else -1], self.free)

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
