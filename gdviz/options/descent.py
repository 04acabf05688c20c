"""The options of a descent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from gdviz import limits
from gdviz.options.declaration import Kind, Options, option
from gdviz.options.kinds import TOLERANCE, choice, finite, number, positive, text, whole


class ModelOptions(NamedTuple):
    defaults: Mapping[str, Any]
    has_two_classes: bool = False
    """Whether y is read as two labels and not as numbers."""


MODELS = {
    "linear": ModelOptions({"loss": "ssr"}),
    "polynomial": ModelOptions({"loss": "ssr", "degree": 2}),
    "logistic": ModelOptions({}, has_two_classes=True),
    "network": ModelOptions({"loss": "ssr", "hidden": 3, "activation": "softplus"}),
}
PLAIN_DESCENT = "gd"
OPTIMIZERS = [PLAIN_DESCENT, "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
RATES = ("lr", "lr_slope", "lr_intercept")
_RANDOM = "random", ("random",), ["random"]


def _read_assignments(value: Any) -> dict[str, float]:
    if not isinstance(value, Mapping):
        pairs = [value] if isinstance(value, str) else value
        value = dict(str(pair).rsplit("=", 1) for pair in pairs)
    return {str(name).strip(): finite(each) for name, each in value.items()}


def _read_start(value: Any) -> dict[str, float] | str:
    is_random = isinstance(value, str | list | tuple) and value in _RANDOM
    return "random" if is_random else _read_assignments(value)


_DECAY = number("a number from 0 to just below 1", "B", lambda value: 0 <= value < 1)


@dataclass(frozen=True)
class Settings(Options):
    lr: float | None = option(
        None,
        positive("RATE"),
        "Descent",
        "One learning rate for every parameter. Default: chosen to suit the problem.",
    )
    lr_slope: float | None = option(
        None, positive("RATE"), "Descent", "The rate for the slope, or for every weight."
    )
    lr_intercept: float | None = option(
        None, positive("RATE"), "Descent", "The rate for the intercept, or for every bias."
    )
    loss: str | None = option(
        None,
        choice(["ssr", "mse", "half-mse"]),
        "Descent",
        "The sum of squared residuals (default), divided by m, or divided by 2m.",
    )
    update: str = option(
        "simultaneous",
        choice(["simultaneous", "sequential"]),
        "Descent",
        "Step all parameters from the same point (default), or one after another, each seeing "
        "the new values.",
    )
    start: dict[str, float] | str | None = option(
        None,
        Kind("NAME=VALUE, or random", "NAME=VALUE", _read_start, repeats=True),
        "Descent",
        "A starting value in the data's units; repeat for several, or give 'random'. "
        "Default: zeros, and random for a network.",
    )
    fix: dict[str, float] | None = option(
        None,
        Kind("NAME=VALUE", "NAME=VALUE", _read_assignments, repeats=True),
        "Descent",
        "Hold a parameter still; repeat for several.",
    )
    seed: int = option(
        0, whole(0, 2**32 - 1), "Descent", "The seed of a random start and of batches. Default: 0."
    )
    scale: str = option(
        "auto",
        choice(["auto", "none", "standard"]),
        "Descent",
        "standard descends on z-scores of the features. auto (default) does so only when no "
        "rate is given and the raw problem would be slow.",
    )
    tolerance: float | None = option(
        None,
        TOLERANCE,
        "Stopping",
        "Stop after the first iteration in which every derivative is at most T in size. "
        "Default: stop when the predictions match the exact minimum's.",
    )
    stop: str = option(
        "together",
        choice(["together", "separately"]),
        "Stopping",
        "separately freezes each parameter once its own derivative meets the tolerance, which "
        "can end far from the minimum. Default: together.",
    )
    max_iterations: int | None = option(
        None, whole(1, limits.ITERATIONS), "Stopping", "Give up after N iterations."
    )
    iterations: int | None = option(
        None, whole(0, limits.ITERATIONS), "Stopping", "Take exactly N steps."
    )
    optimizer: str = option(
        PLAIN_DESCENT,
        choice(OPTIMIZERS),
        "Optimizer",
        "As in torch.optim. Default: gd, plain descent.",
    )
    momentum: float | None = option(
        None, _DECAY, "Optimizer", "For momentum and nesterov, and Adam's first beta. Default: 0.9."
    )
    decay: float | None = option(
        None,
        _DECAY,
        "Optimizer",
        "How slowly squared derivatives are forgotten. Default: 0.99 for RMSprop (its alpha), "
        "0.999 for Adam (its second beta).",
    )
    epsilon: float | None = option(
        None,
        positive("E"),
        "Optimizer",
        "Added to the divisor. Default: 1e-8, and 1e-10 for Adagrad.",
    )
    batch_size: int | None = option(
        None, whole(1), "Optimizer", "Use N rows an iteration, in shuffled epochs. Default: all."
    )
    model: str = option(
        "linear",
        choice(MODELS),
        "Model",
        "What is fitted. Default: linear.",
    )
    degree: int | None = option(
        None, whole(1, limits.DEGREE), "Model", "A polynomial's degree. Default: 2."
    )
    hidden: int | None = option(
        None, whole(1, limits.HIDDEN_UNITS), "Model", "A network's hidden units. Default: 3."
    )
    activation: str | None = option(
        None, choice(["softplus", "tanh", "relu"]), "Model", "A network's. Default: softplus."
    )
    power: float = option(
        2.0,
        number("a number from 1 to 100", "P", lambda value: 1 <= value <= 100),
        "Model",
        "Descend the sum of |residual|^P. Default: 2.",
    )
    function: str | None = option(
        None,
        text("FORMULA"),
        "Model",
        "Descend a function, with no data: rosenbrock, himmelblau, beale, saddle, ravine, or a "
        "formula in x, or x and y.",
    )

    def with_model_defaults(self) -> Self:
        """Spelled out, so that a saved trace does not depend on a later release's defaults."""
        defaults = {} if self.function else MODELS[self.model].defaults
        return replace(self, **{k: v for k, v in defaults.items() if getattr(self, k) is None})

    @property
    def has_rate(self) -> bool:
        return any(getattr(self, name) is not None for name in RATES)

    @property
    def is_sequential(self) -> bool:
        return self.update == "sequential"

    @property
    def is_plain(self) -> bool:
        """Whether each step is just the rate times the derivative."""
        return self.optimizer == PLAIN_DESCENT

    @property
    def is_scaled(self) -> bool:
        return self.scale == "standard"

    @property
    def freezes(self) -> bool:
        """Whether each parameter stops on its own."""
        return self.stop == "separately"

    @property
    def has_two_classes(self) -> bool:
        return MODELS[self.model].has_two_classes
