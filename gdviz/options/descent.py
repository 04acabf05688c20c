"""The options of a descent."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from gdviz import limits
from gdviz.options.declaration import PYTHON_ONLY, Kind, Options, option
from gdviz.options.kinds import (
    CALLABLE,
    SWITCH,
    TOLERANCE,
    choice,
    finite,
    number,
    positive,
    text,
    whole,
)
from gdviz.options.schedule import SCHEDULE


class Degrees(NamedTuple):
    straight: str
    curved: str
    """The model at degree 1, and at any higher one."""
    most_features: int


class ModelOptions(NamedTuple):
    defaults: Mapping[str, Any]
    has_two_classes: bool = False
    """Whether y is read as two labels and not as numbers."""
    classifier_defaults: Mapping[str, Any] | None = None
    """For a model that can also classify: its defaults when it does."""
    degrees: Degrees | None = None


LOG_LOSS = "log"
_POWERS_OF_X = Degrees("linear", "polynomial", 1)
MODELS = {
    "linear": ModelOptions({"loss": "ssr"}, degrees=_POWERS_OF_X),
    "polynomial": ModelOptions({"loss": "ssr", "degree": 2}, degrees=_POWERS_OF_X),
    "logistic": ModelOptions({}, has_two_classes=True, degrees=Degrees("logistic", "logistic", 2)),
    "network": ModelOptions(
        {"loss": "ssr", "hidden": 3, "activation": "softplus"},
        classifier_defaults={"loss": LOG_LOSS, "hidden": 6, "activation": "tanh"},
    ),
}
PLAIN_DESCENT, MOMENTUM = "gd", "momentum"
OPTIMIZERS = [PLAIN_DESCENT, MOMENTUM, "nesterov", "adagrad", "rmsprop", "adam"]
RATES = ("lr", "lr_slope", "lr_intercept")
LENGTHS = ("iterations", "epochs", "max_iterations")
PENALTIES = ("l2", "l1")
NO_CODE = "<python>"
"""What a trace's settings have in place of a Python function."""
_RANDOM = "random", ("random",), ["random"]
_AFTER_A_VALUE = re.compile(r"(= *[-+.\d][-+.\deE]*)[ ,;:]+(?=.*=)")


def _read_assignments(value: Any) -> dict[str, float]:
    if not isinstance(value, Mapping):
        texts = [value] if isinstance(value, str) else value
        lines = (_AFTER_A_VALUE.sub(r"\1\n", str(each)) for each in texts)
        value = dict(pair.rsplit("=", 1) for each in lines for pair in each.split("\n"))
    return {str(name).strip(): finite(each) for name, each in value.items()}


def _read_start(value: Any) -> dict[str, float] | str:
    is_random = isinstance(value, str | list | tuple) and value in _RANDOM
    return "random" if is_random else _read_assignments(value)


def _read_hidden(value: Any) -> int | str:
    """A number for one layer, and text such as 8x8 for several."""
    if isinstance(value, str):
        value = re.split("[xX×]", value)
    read = whole(1, limits.HIDDEN_UNITS).read
    sizes = [read(each) for each in (value if isinstance(value, list | tuple) else [value])]
    if not 1 <= len(sizes) <= limits.HIDDEN_LAYERS:
        raise ValueError(value)
    return int(sizes[0]) if len(sizes) == 1 else "x".join(map(str, sizes))


def _read_batch_size(value: Any) -> int | None:
    return None if str(value).strip().lower() == "all" else int(whole(1).read(value))


def _read_function(value: Any) -> Any:
    return value if callable(value) else text("").read(value)


def variable_names(count: int) -> tuple[str, ...]:
    """As in a formula or, if there are more, as in the array that a Python function takes."""
    return ("x", "y")[:count] if count <= 2 else tuple(f"x[{n}]" for n in range(count))


def _strength(metavar: str) -> Kind:
    expected = f"a number from 0 up to the limit of {limits.PENALTY:g}"
    return number(expected, metavar, lambda value: 0 <= value <= limits.PENALTY)


_HIDDEN = Kind(
    f"the units of each layer, such as 8 or 8x8, up to the limit of {limits.HIDDEN_UNITS} units "
    f"and {limits.HIDDEN_LAYERS} layers",
    "NxN",
    _read_hidden,
)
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
    schedule: str | None = option(
        None,
        SCHEDULE,
        "Descent",
        "Lower the rate as the iterations go by: step:SIZE:GAMMA, exponential:GAMMA, cosine or "
        "inverse:K. Default: constant.",
    )
    loss: str | None = option(
        None,
        choice(["ssr", "mse", "half-mse", LOG_LOSS]),
        "Descent",
        "The sum of squared residuals (default), divided by m, or divided by 2m. log makes a "
        "network a classifier, as two text labels for y do.",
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
        Kind(
            "NAME=VALUE, several as in 'x=1 y=2', or random",
            "NAME=VALUE",
            _read_start,
            repeats=True,
        ),
        "Descent",
        "A starting value in the data's units, or several as in 'x=1 y=2', or 'random'. "
        "Default: zeros, and random for a network.",
    )
    fix: dict[str, float] | None = option(
        None,
        Kind("NAME=VALUE", "NAME=VALUE", _read_assignments, repeats=True),
        "Descent",
        "Hold a parameter still; repeat for several.",
    )
    seed: int = option(
        0,
        whole(0, 2**32 - 1),
        "Descent",
        "The seed of a random start, of batches and of held-out rows. Default: 0.",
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
    epochs: int | None = option(
        None, whole(0, limits.ITERATIONS), "Stopping", "Take exactly N passes over the data."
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
        None,
        Kind("a whole number from 1, or all", "N", _read_batch_size),
        "Optimizer",
        "Use N rows an iteration, in shuffled epochs. Default: all.",
    )
    no_shuffle: bool = option(False, SWITCH, "Optimizer", "Take the batches in the file's order.")
    model: str = option(
        "linear",
        choice(MODELS),
        "Model",
        "What is fitted. Default: linear.",
    )
    degree: int | None = option(
        None,
        whole(1, limits.DEGREE),
        "Model",
        "A polynomial's degree (default 2), or that of a logistic model's curved boundary.",
    )
    hidden: int | str | None = option(
        None,
        _HIDDEN,
        "Model",
        "A network's hidden units, or those of each layer, as in 8x8. Default: 3, and 6 for a "
        "classifier.",
    )
    activation: str | None = option(
        None,
        choice(["softplus", "tanh", "relu", "sigmoid"]),
        "Model",
        "A network's. Default: softplus, and tanh for a classifier.",
    )
    power: float = option(
        2.0,
        number("a number from 1 to 100", "P", lambda value: 1 <= value <= 100),
        "Model",
        "Descend the sum of |residual|^P. Default: 2.",
    )
    function: str | Callable[[Any], Any] | None = option(
        None,
        Kind("text or a Python function", "FORMULA", _read_function),
        "Model",
        "Descend a function, with no data: rosenbrock, himmelblau, beale, saddle, ravine, or a "
        "formula in x, or x and y.",
    )
    gradient: Callable[[Any], Any] | None = option(
        None,
        CALLABLE,
        PYTHON_ONLY,
        "For a function that is a Python function of a 1-D array, another that returns its "
        "derivatives. Default: finite differences.",
    )

    l2: float | None = option(
        None,
        _strength("A"),
        "Overfitting",
        "Add A × the sum of squared weights to the loss (ridge).",
    )
    l1: float | None = option(
        None,
        _strength("B"),
        "Overfitting",
        "Add B × the sum of the weights' sizes (lasso), which takes some to exactly 0.",
    )
    unscaled_penalty: bool = option(
        False,
        SWITCH,
        "Overfitting",
        "With scale standard, keep the penalty on the weights in the data's units, where it is "
        "at any other scale.",
    )

    def with_model_defaults(self, *, has_labels: bool = False) -> Self:
        """Spelled out, so that a saved trace does not depend on a later release's defaults.

        `has_labels` is whether y was read as two labels.
        """
        if self.function is not None:
            return self
        model = MODELS[self.model]
        if model.has_two_classes and self.loss == LOG_LOSS and "loss" not in model.defaults:
            return replace(self, loss=None)  # It has no other, so this changes nothing.
        classifies = self.loss == LOG_LOSS or (has_labels and self.loss is None)
        defaults = (classifies and model.classifier_defaults) or model.defaults
        return replace(self, **{k: v for k, v in defaults.items() if getattr(self, k) is None})

    def to_dict(self) -> dict[str, Any]:
        """Those that are set."""
        given = {name: v for name, v in vars(self).items() if v is not None and v is not False}
        return {name: dict(v) if isinstance(v, dict) else v for name, v in given.items()}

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
    def has_velocity(self) -> bool:
        """Whether each step is the rate times a running sum of the derivatives."""
        return self.optimizer == MOMENTUM

    @property
    def has_penalty(self) -> bool:
        return bool(self.l2 or self.l1)

    @property
    def penalises_raw_weights(self) -> bool:
        """Whether the penalty is on the weights in the data's units."""
        return self.has_penalty and (self.unscaled_penalty or not self.is_scaled)

    @property
    def scaling(self) -> dict[str, Any]:
        """The changes that standardise the features, and leave the answer as it is."""
        return {"scale": "standard"} | ({"unscaled_penalty": True} if self.has_penalty else {})

    @property
    def is_counted(self) -> bool:
        """Whether an exact number of steps was asked for."""
        return self.iterations is not None or self.epochs is not None

    @property
    def layer_sizes(self) -> tuple[int, ...]:
        return tuple(map(int, str(self.hidden or 1).split("x")))

    @property
    def has_two_classes(self) -> bool | None:
        """Whether y is read as two labels. None if it is only where it holds two words."""
        model = MODELS[self.model]
        if model.classifier_defaults is None:
            return model.has_two_classes
        return None if self.loss is None else self.loss == LOG_LOSS
