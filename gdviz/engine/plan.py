"""A problem with its start and its settings: everything that one descent needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, repeat
from typing import Any, Self

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.data import Dataset
from gdviz.engine.loop import Corners, Descent
from gdviz.engine.optimizers import OPTIMIZER_SPECS, OptimizerSpec, optimizer_of
from gdviz.engine.proximal import proximal, stopping_at_zero
from gdviz.engine.schedules import schedule_of
from gdviz.errors import GdvizError
from gdviz.options import Settings
from gdviz.problems import Problem, build_problem
from gdviz.trace.batches import batch_rows, length_asked
from gdviz.trace.record import rates_of

_QUADRATIC_SPEED_UP = 5
"""A quadratic loss only multiplies and adds, which is quicker than exponentials and powers."""
_CALL_OVERHEAD = 400
"""Even the smallest gradient takes as long as this many numbers."""


class UndefinedStart(GdvizError):
    """Of a kind of its own, so that catching it never catches an error from the user's code."""


@dataclass(frozen=True)
class Plan:
    problem: Problem
    settings: Settings
    start: Floats
    free: Mask
    minimum: Floats | None

    @classmethod
    def of(cls, data: Dataset | None, settings: Settings) -> Self:
        return cls.of_problem(build_problem(data, settings), settings)

    @classmethod
    def of_problem(cls, problem: Problem, settings: Settings) -> Self:
        free = problem.free(settings.fix)
        if not free.any():
            raise GdvizError("--fix holds every parameter, so there is nothing to descend.")
        start = _start(problem, settings)
        if not np.isfinite(problem.loss(start)):
            raise UndefinedStart(
                "The loss is undefined or too large at the start. Try another --start."
            )
        return cls(problem, settings, start, free, problem.minimum(start, free))

    def with_settings(self, **changes: Any) -> Self:
        """Only for settings that leave the problem and the start alone."""
        return replace(self, settings=replace(self.settings, **changes))

    def with_rate(self, rate: float | None) -> Self:
        """One for every parameter, or none."""
        return self.with_settings(lr=rate, lr_slope=None, lr_intercept=None)

    @cached_property
    def rates(self) -> Floats:
        """Those of the first iteration."""
        return rates_of(self.problem, self.settings)

    @property
    def length(self) -> int | None:
        return length_asked(self.problem.data, self.settings)

    @property
    def schedule(self) -> Callable[[int], float] | None:
        return schedule_of(self.settings, self.length)

    def rates_over(self, iterations: int) -> Floats:
        """A row for each iteration or, if they are constant, just the one."""
        if not (iterations and (schedule := self.schedule)):
            return self.rates
        return np.outer([schedule(t) for t in range(iterations)], self.rates)

    @cached_property
    def quadratic(self) -> Self | None:
        """The same plan less any L1 term, if that leaves a quadratic. L1 adds no Hessian."""
        smooth = self.problem.without_l1()
        if smooth.hessian is None:
            return None
        if smooth is self.problem:
            return self
        return replace(self, problem=smooth, minimum=smooth.minimum(self.start, self.free))

    @cached_property
    def natural_loss(self) -> float:
        """The size of the loss round the start, which itself could be at a loss of zero."""
        sizes = self.problem.typical_sizes()
        # The user's own code may fail so far from its start, so there the slope must do.
        ways, weight = ([0], 1.0) if self.problem.holds_code else ([0, 1, -1], 1e-3)
        nearby = np.abs(self.problem.loss(self.start + np.outer(ways, sizes)))
        # So could that whole diagonal be, as for x - y. The slope then gives the size.
        with np.errstate(all="ignore"):
            by_slope = weight * np.abs(self.problem.gradient(self.start)) @ sizes
        found = np.append(nearby, by_slope)
        return float(found[np.isfinite(found)].max()) or 1.0

    @property
    def optimizer(self) -> OptimizerSpec:
        return OPTIMIZER_SPECS[self.settings.optimizer]

    @property
    def cost(self) -> int:
        """About how many numbers one iteration works through."""
        numbers = self.problem.cost
        if self.problem.hessian is not None:
            numbers //= _QUADRATIC_SPEED_UP
        gradients = len(self.start) if self.settings.is_sequential else 1
        return (numbers + _CALL_OVERHEAD) * gradients

    @property
    def is_stochastic(self) -> bool:
        """Whether a batch is less than all of the rows."""
        data, size = self.problem.data, self.settings.batch_size
        return data is not None and size is not None and size < len(data)

    @property
    def lacks_minimum(self) -> bool:
        """Whether it is known that there is none, and not just unknown where it is."""
        return self.minimum is None and self.problem.finds_any_minimum

    def descent(self, **changes: Any) -> Descent:
        """`changes` replace arguments of the loop, as when somebody else's is replayed."""
        settings = self.settings
        rule = proximal if settings.is_plain else stopping_at_zero
        corners = Corners(self.problem.corner_slopes, rule) if self.problem.has_l1 else None
        arguments: dict[str, Any] = {
            "gradient": self.problem.gradient,
            "start": self.start,
            "rates": self.rates,
            "optimizer": optimizer_of(settings),
            "batches": self._batches(),
            "free": self.free,
            "sequential": settings.is_sequential,
            "freeze_at": settings.tolerance if settings.freezes else None,
            "schedule": self.schedule,
            "corners": corners,
        }
        return Descent(**arguments | changes)

    def _batches(self) -> Iterator[Indices | None]:
        if self.settings.batch_size is None:
            return repeat(None)
        return (batch_rows(self.problem.data, self.settings, iteration) for iteration in count())


def _start(problem: Problem, settings: Settings) -> Floats:
    start = problem.default_start(settings.seed)
    if settings.start == "random":
        start = np.random.RandomState(settings.seed).standard_normal(len(start))
        start *= problem.typical_sizes()
    given = (settings.start if isinstance(settings.start, dict) else {}) | (settings.fix or {})
    if not given:
        return start
    raw = problem.to_data_units(start)
    for name, value in given.items():
        raw[problem.index(name)] = value
    return problem.from_data_units(raw)
