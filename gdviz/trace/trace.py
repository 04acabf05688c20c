"""The record of one descent."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from gdviz.arrays import Floats, Indices, Mask, read_only
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.files import Input, PathLike, read_bytes, refuse_unwritable, replacing, resolved
from gdviz.limits import TRACE_BYTES
from gdviz.problems import Problem
from gdviz.settings import Settings
from gdviz.trace import describe, saving, tables
from gdviz.trace.batches import batch_rows

Status = Literal["converged", "not-converged", "diverged", "frozen"]


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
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

    def to_dict(self) -> dict[str, Any]:
        """Equal columns for a data frame. The last row has no derivative or step: NaN."""
        return tables.columns(self)

    def summary(self) -> str:
        return describe.summary(self)

    def text(self, format: str) -> Iterable[str]:
        """In pieces: a "table" of the head and tail, or the whole as "json" or "csv"."""
        if format == "table":
            return [tables.as_text(tables.head_and_tail(self)) + "\n"]
        return saving.FORMATS[format](self)

    def save(self, path: PathLike) -> None:
        """Write `.json`, which `gdviz.load` opens, or `.csv`."""
        format = format_for(path)
        is_own_file = any(each.is_at(path) for each in self.read_from)
        if is_own_file and read_bytes(path, TRACE_BYTES) == "".join(self.text(format)).encode():
            return
        refuse_to_lose_input(path, self.inputs)
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(self.text(format))

    def __repr__(self) -> str:
        return f"<Trace: {describe.outcome(self)}; {self.equation}>"

    def _repr_html_(self) -> str:
        return tables.as_html(tables.head_and_tail(self), self.summary())


def format_for(path: PathLike) -> str:
    name = Path(path).suffix.lower().lstrip(".")
    if name not in saving.FORMATS:
        raise GdvizError(f"Cannot save a trace as {path}: end the name with .json or .csv.")
    return name


def refuse_to_lose_input(path: PathLike, inputs: Sequence[Input]) -> None:
    """A pipe may have filtered its file, so after one, no table but a trace is replaced."""
    refuse_unwritable(path, inputs)
    was_piped = any(each.path is None for each in inputs)
    if was_piped and format_for(path) == "csv" and resolved(path).exists():
        content = read_bytes(path, TRACE_BYTES)
        if content and not re.match(rb"iteration,.*,step_", content):
            raise GdvizError(
                f"Cannot write {path}: it holds a table that may be the piped input. "
                "Choose another name, or delete it first."
            )


def rates_of(problem: Problem, settings: Settings) -> Floats:
    """NaN where the settings give none."""
    for_weights = settings.lr_slope or settings.lr or np.nan
    for_intercepts = settings.lr_intercept or settings.lr or np.nan
    return np.where(problem.is_intercept, for_intercepts, for_weights)
