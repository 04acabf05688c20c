"""From a derivative g to the direction d, where step = rate × d. The conventions are PyTorch's."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.options import flag
from gdviz.settings import Settings
from gdviz.wording import listed


class Memory(NamedTuple):
    """What an optimizer carries from one iteration to the next."""

    velocity: Floats | float = 0.0
    squares: Floats | float = 0.0
    iterations: int = 0


Move = tuple[Floats, Memory]
Optimizer = Callable[[Floats, Memory], Move]


def plain(g: Floats, memory: Memory) -> Move:
    """d = g"""
    return g, memory


def heavy_ball(g: Floats, memory: Memory, momentum: float) -> Move:
    """v = momentum × v + g;  d = v"""
    velocity = momentum * memory.velocity + g
    return velocity, Memory(velocity)


def nesterov(g: Floats, memory: Memory, momentum: float) -> Move:
    """v = momentum × v + g;  d = g + momentum × v"""
    velocity = momentum * memory.velocity + g
    return g + momentum * velocity, Memory(velocity)


def adagrad(g: Floats, memory: Memory, epsilon: float) -> Move:
    """s = s + g²;  d = g / (√s + epsilon)"""
    squares = memory.squares + g**2
    return g / (np.sqrt(squares) + epsilon), Memory(squares=squares)


def rmsprop(g: Floats, memory: Memory, decay: float, epsilon: float) -> Move:
    """s = decay × s + (1 - decay) g²;  d = g / (√s + epsilon)"""
    squares = decay * memory.squares + (1 - decay) * g**2
    return g / (np.sqrt(squares) + epsilon), Memory(squares=squares)


def adam(g: Floats, memory: Memory, momentum: float, decay: float, epsilon: float) -> Move:
    """v, s = running means of g and g², corrected for starting at 0;  d = v / (√s + epsilon)"""
    t = memory.iterations + 1
    velocity = momentum * memory.velocity + (1 - momentum) * g
    squares = decay * memory.squares + (1 - decay) * g**2
    direction = velocity / (1 - momentum**t) / (np.sqrt(squares / (1 - decay**t)) + epsilon)
    return direction, Memory(velocity, squares, t)


class Recipe(NamedTuple):
    rule: Callable[..., Move]
    defaults: dict[str, float]
    stride: float | None = None
    """For one that sets its own step length: the default rate, as a share of the way to go."""
    settles: bool = True
    """Whether its steps shrink to nothing at a minimum."""

    @property
    def is_plain(self) -> bool:
        return self.rule is plain


RECIPES = {
    "gd": Recipe(plain, {}),
    "momentum": Recipe(heavy_ball, {"momentum": 0.9}),
    "nesterov": Recipe(nesterov, {"momentum": 0.9}),
    "adagrad": Recipe(adagrad, {"epsilon": 1e-10}, 0.3),
    "rmsprop": Recipe(rmsprop, {"decay": 0.99, "epsilon": 1e-8}, 0.01, settles=False),
    "adam": Recipe(adam, {"momentum": 0.9, "decay": 0.999, "epsilon": 1e-8}, 0.05),
}


def constants_of(settings: Settings) -> dict[str, float]:
    """The optimizer's own settings, with its defaults for those not given."""
    defaults = RECIPES[settings.optimizer].defaults
    given = {name: getattr(settings, name) for name in ("momentum", "decay", "epsilon")}
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() - defaults.keys():
        owners = [each for each, recipe in RECIPES.items() if name in recipe.defaults]
        raise GdvizError(f"{flag(name)} belongs to --optimizer {listed(owners, joiner='or')}.")
    return defaults | given


def optimizer_of(settings: Settings) -> Optimizer:
    return partial(RECIPES[settings.optimizer].rule, **constants_of(settings))
