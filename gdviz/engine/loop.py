"""Gradient descent itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.engine.optimizers import Optimizer, OptimizerState

Gradient = Callable[[Floats, Indices | None], Floats]


class Corners(NamedTuple):
    """Those of an L1 penalty: how steep they are for a batch, and how a step deals with them."""

    slopes: Callable[[Indices | None], Floats]
    rule: Callable[[Floats, Floats, Floats, Floats], Floats]


@dataclass(kw_only=True)
class Descent:
    """One under way. `start` may also be several points, a row each, which descend side by side."""

    gradient: Gradient
    start: Floats
    rates: Floats
    optimizer: Optimizer
    batches: Iterable[Indices | None]
    free: Mask
    sequential: bool
    first_turn: int = 0
    freeze_at: float | None = None
    schedule: Callable[[int], Floats | float] | None = None
    corners: Corners | None = None

    def __post_init__(self) -> None:
        self._values, self._rates = self.start.copy(), np.where(self.free, self.rates, 0)
        self._turns = _turns(self.start, self.first_turn) if self.sequential else [...]
        self._states = [OptimizerState() for _ in self._turns]
        self._iterations = enumerate(self.batches)

    def advance(self, count: int) -> tuple[Floats, Floats]:
        """The derivatives and the steps of the next iterations, with a row for each."""
        values, states = self._values, self._states
        rows = np.empty((count, *values.shape)), np.empty((count, *values.shape))
        for derivatives, steps, (iteration, batch) in zip(*rows, self._iterations, strict=False):
            rates = self._rates * self.schedule(iteration) if self.schedule else self._rates
            for n, turn in enumerate(self._turns):
                derivatives[turn] = derivative = self.gradient(values, batch)[turn]
                direction, states[n] = self.optimizer(derivative, states[n])
                step = rates[turn] * direction
                if self.corners:
                    thresholds = (rates * self.corners.slopes(batch))[turn]
                    step = self.corners.rule(values[turn], derivative, step, thresholds)
                steps[turn] = step
                values[turn] -= step
            if self.freeze_at is not None:
                self._rates = np.where(np.abs(derivatives) > self.freeze_at, self._rates, 0)
        return rows


def _turns(start: Floats, first: int) -> list[Any]:
    """An index for each parameter, in the order of their moves."""
    order = [(first + n) % start.shape[-1] for n in range(start.shape[-1])]
    # A plain index gives a scalar, whose arithmetic is several times as quick as an array's.
    return [n if start.ndim == 1 else np.s_[:, n : n + 1] for n in order]
