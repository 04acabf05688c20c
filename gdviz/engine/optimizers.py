"""From a derivative g to the direction d, where step = rate × d. The conventions are PyTorch's."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.options import Settings, flag
from gdviz.text import listed


class OptimizerState(NamedTuple):
    """What an optimizer carries from one iteration to the next."""

    velocity: Floats | float = 0.0
    squares: Floats | float = 0.0
    iterations: int = 0


Move = tuple[Floats, OptimizerState]
Optimizer = Callable[[Floats, OptimizerState], Move]


def plain(g: Floats, state: OptimizerState) -> Move:
    """d = g"""
    return g, state


def heavy_ball(g: Floats, state: OptimizerState, momentum: float) -> Move:
    """v = momentum × v + g;  d = v"""
    velocity = momentum * state.velocity + g
    return velocity, OptimizerState(velocity)


def nesterov(g: Floats, state: OptimizerState, momentum: float) -> Move:
    """v = momentum × v + g;  d = g + momentum × v"""
    velocity = momentum * state.velocity + g
    return g + momentum * velocity, OptimizerState(velocity)


def adagrad(g: Floats, state: OptimizerState, epsilon: float) -> Move:
    """s = s + g²;  d = g / (√s + epsilon)"""
    squares = state.squares + g**2
    return g / (np.sqrt(squares) + epsilon), OptimizerState(squares=squares)


def rmsprop(g: Floats, state: OptimizerState, decay: float, epsilon: float) -> Move:
    """s = decay × s + (1 - decay) g²;  d = g / (√s + epsilon)"""
    squares = decay * state.squares + (1 - decay) * g**2
    return g / (np.sqrt(squares) + epsilon), OptimizerState(squares=squares)


def adam(g: Floats, state: OptimizerState, momentum: float, decay: float, epsilon: float) -> Move:
    """v, s = running means of g and g², corrected for starting at 0;  d = v / (√s + epsilon)"""
    t = state.iterations + 1
    velocity = momentum * state.velocity + (1 - momentum) * g
    squares = decay * state.squares + (1 - decay) * g**2
    direction = velocity / (1 - momentum**t) / (np.sqrt(squares / (1 - decay**t)) + epsilon)
    return direction, OptimizerState(velocity, squares, t)


class OptimizerSpec(NamedTuple):
    rule: Callable[..., Move]
    defaults: dict[str, float]
    step_fraction: float | None = None
    """For one that sets its own step length: the default rate, as a share of the way to go."""
    settles: bool = True
    """Whether its steps shrink to nothing at a minimum."""

    @property
    def is_plain(self) -> bool:
        return self.rule is plain


OPTIMIZER_SPECS = {
    "gd": OptimizerSpec(plain, {}),
    "momentum": OptimizerSpec(heavy_ball, {"momentum": 0.9}),
    "nesterov": OptimizerSpec(nesterov, {"momentum": 0.9}),
    "adagrad": OptimizerSpec(adagrad, {"epsilon": 1e-10}, 0.3),
    "rmsprop": OptimizerSpec(rmsprop, {"decay": 0.99, "epsilon": 1e-8}, 0.01, settles=False),
    "adam": OptimizerSpec(adam, {"momentum": 0.9, "decay": 0.999, "epsilon": 1e-8}, 0.05),
}


def constants_of(settings: Settings) -> dict[str, float]:
    """The optimizer's own settings, with its defaults for those not given."""
    defaults = OPTIMIZER_SPECS[settings.optimizer].defaults
    given = {name: getattr(settings, name) for name in ("momentum", "decay", "epsilon")}
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() - defaults.keys():
        owners = [each for each, spec in OPTIMIZER_SPECS.items() if name in spec.defaults]
        raise GdvizError(f"{flag(name)} belongs to --optimizer {listed(owners, joiner='or')}.")
    return defaults | given


def optimizer_of(settings: Settings) -> Optimizer:
    return partial(OPTIMIZER_SPECS[settings.optimizer].rule, **constants_of(settings))
