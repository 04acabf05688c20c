"""Gradient descent itself."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.engine.optimizers import Optimizer, OptimizerState

Gradient = Callable[[Floats, Indices | None], Floats]


def descend(
    gradient: Gradient,
    start: Floats,
    rates: Floats,
    optimizer: Optimizer,
    batches: Iterable[Indices | None],
    *,
    free: Mask,
    sequential: bool,
    freeze_at: float | None = None,
) -> Iterator[tuple[Floats, Floats]]:
    """Yield each iteration's derivatives and steps, for as long as there are batches."""
    values, rates = start.copy(), np.where(free, rates, 0)
    turns = [slice(n, n + 1) for n in range(len(start))] if sequential else [slice(None)]
    states = [OptimizerState() for _ in turns]
    for batch in batches:
        derivatives, steps = np.empty_like(values), np.empty_like(values)
        for n, turn in enumerate(turns):
            derivatives[turn] = derivative = gradient(values, batch)[turn]
            direction, states[n] = optimizer(derivative, states[n])
            steps[turn] = step = rates[turn] * direction
            values[turn] -= step
        yield derivatives, steps
        if freeze_at is not None:
            rates = np.where(np.abs(derivatives) > freeze_at, rates, 0)
