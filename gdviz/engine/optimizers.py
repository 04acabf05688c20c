"""From a derivative g to the direction d, where step = rate × d. The conventions are PyTorch's."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.options import Settings, flag, refuse_unknown
from gdviz.options.descent import OPTIMIZERS, PLAIN_DESCENT
from gdviz.text import listed

CONSTANTS = ("momentum", "decay", "epsilon")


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
    squares = state.squares + g * g
    return g / (np.sqrt(squares) + epsilon), OptimizerState(squares=squares)


def rmsprop(g: Floats, state: OptimizerState, decay: float, epsilon: float) -> Move:
    """s = decay × s + (1 - decay) g²;  d = g / (√s + epsilon)"""
    squares = decay * state.squares + (1 - decay) * (g * g)
    return g / (np.sqrt(squares) + epsilon), OptimizerState(squares=squares)


def adam(g: Floats, state: OptimizerState, momentum: float, decay: float, epsilon: float) -> Move:
    """v, s = running means of g and g², corrected for starting at 0;  d = v / (√s + epsilon)"""
    t = state.iterations + 1
    velocity = momentum * state.velocity + (1 - momentum) * g
    squares = decay * state.squares + (1 - decay) * (g * g)
    direction = velocity / (1 - momentum**t) / (np.sqrt(squares / (1 - decay**t)) + epsilon)
    return direction, OptimizerState(velocity, squares, t)


class OptimizerSpec(NamedTuple):
    """An update rule, and what the engine may assume about it."""

    rule: Callable[..., Move]
    defaults: Mapping[str, float]
    """The constants that the rule takes by keyword: any of momentum, decay and epsilon."""
    stability_limit: Callable[..., float] | None = None
    """From those constants: the largest rate × eigenvalue that is stable on a quadratic."""
    step_fraction: float | None = None
    """For one that sets its own step length: the default rate, per unit of distance to go."""
    settles: bool = True
    """Whether its steps shrink to nothing at a minimum."""

    @property
    def is_adaptive(self) -> bool:
        return self.step_fraction is not None


OPTIMIZER_SPECS = {
    PLAIN_DESCENT: OptimizerSpec(plain, {}, lambda: 2),
    "momentum": OptimizerSpec(heavy_ball, {"momentum": 0.9}, lambda momentum: 2 * (1 + momentum)),
    "nesterov": OptimizerSpec(
        nesterov, {"momentum": 0.9}, lambda momentum: 2 * (1 + momentum) / (1 + 2 * momentum)
    ),
    "adagrad": OptimizerSpec(adagrad, {"epsilon": 1e-10}, step_fraction=0.3),
    "rmsprop": OptimizerSpec(
        rmsprop, {"decay": 0.99, "epsilon": 1e-8}, step_fraction=0.01, settles=False
    ),
    "adam": OptimizerSpec(
        adam, {"momentum": 0.9, "decay": 0.999, "epsilon": 1e-8}, step_fraction=0.05
    ),
}


def register_optimizer(name: str, spec: OptimizerSpec) -> None:
    """Make `optimizer=name` step by this rule."""
    refuse_unknown(spec.defaults, CONSTANTS, "constant of an optimizer named")
    OPTIMIZER_SPECS[name] = spec
    if name not in OPTIMIZERS:
        OPTIMIZERS.append(name)


def constants_of(settings: Settings) -> dict[str, float]:
    """The optimizer's own settings, with its defaults for those not given."""
    defaults = OPTIMIZER_SPECS[settings.optimizer].defaults
    given = {name: getattr(settings, name) for name in CONSTANTS}
    given = {name: value for name, value in given.items() if value is not None}
    if misplaced := [name for name in given if name not in defaults]:
        name = misplaced[0]
        owners = [each for each, spec in OPTIMIZER_SPECS.items() if name in spec.defaults]
        raise GdvizError(f"{flag(name)} belongs to --optimizer {listed(owners, joiner='or')}.")
    return {**defaults, **given}


def optimizer_of(settings: Settings) -> Optimizer:
    rule, constants = OPTIMIZER_SPECS[settings.optimizer].rule, constants_of(settings)
    return partial(rule, **constants) if constants else rule
