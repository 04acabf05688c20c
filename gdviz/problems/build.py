"""The problem that some data and settings describe, or the reason why they describe none."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gdviz import limits
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.options import Settings, flag
from gdviz.options.descent import LOG_LOSS, MODELS, NO_CODE, ModelOptions
from gdviz.problems.basis import Basis
from gdviz.problems.convex import Logistic, PowerLoss
from gdviz.problems.fit import Fit
from gdviz.problems.function import Function
from gdviz.problems.least_squares import LeastSquares
from gdviz.problems.network import Network
from gdviz.problems.problem import Problem
from gdviz.problems.python_function import PythonFunction
from gdviz.text import listed, phrase
from gdviz.text.notation import is_symbol

Builder = Callable[[Dataset, Settings], Fit]

_NEED_DATA = (
    *("model", "loss", "power", "batch_size", "lr_slope", "lr_intercept"),
    *("l2", "l1", "unscaled_penalty", "epochs", "no_shuffle"),
)
_OWNERS = {"degree": ("polynomial", "logistic"), "hidden": ("network",), "activation": ("network",)}


def build_problem(data: Dataset | None, settings: Settings) -> Problem:
    _refuse_misplaced_options(data, settings)
    if data is None:
        return _function(settings)
    settings = settings.with_model_defaults(has_labels=data.classes is not None)
    build = _BUILDERS[settings.model]
    problem = build(data, settings)
    problem.registered_as = settings.model
    if settings.is_scaled and not problem.can_scale:
        raise GdvizError(f"--model {settings.model} cannot be scaled: drop --scale.")
    if data.held_out:
        problem.held_out = build(replace(data.held_out, training=data), settings)
    if settings.has_penalty:
        problem = problem.penalised(settings)
    # A notation's J is all that is minimised. The part without the penalty keeps its own name.
    problem.loss_name = phrase("loss.whole", name=problem.loss_name)
    return problem


def with_parameters_own_names(data: Dataset | None, settings: Settings) -> Settings:
    """In `start` and `fix`, for those of a notation, so that the trace is the same in any."""
    given = {"start": settings.start, "fix": settings.fix}
    named = {option: values for option, values in given.items() if isinstance(values, dict)}
    if data is None or not any(is_symbol(name) for values in named.values() for name in values):
        return settings
    problem, changes = build_problem(data, settings), dict[str, Any]()
    for option, values in named.items():
        changes[option] = {problem.parameters[problem.index(k)]: v for k, v in values.items()}
        if len(changes[option]) < len(values):
            raise GdvizError(f"{flag(option)} names a parameter twice: {listed(list(values))}.")
    return replace(settings, **changes)


def register_model(name: str, build: Builder, *, has_two_classes: bool = False) -> None:
    """Make `model=name` descend the problem that `build(data, settings)` returns."""

    def checked(data: Dataset, settings: Settings) -> Fit:
        if settings.power != 2:
            raise GdvizError(f"--power is for lines and polynomials, not --model {name}.")
        _refuse_many_rows(data)
        return build(data, settings)

    MODELS[name] = ModelOptions({"loss": "ssr"}, has_two_classes)
    _BUILDERS[name] = checked


def _function(settings: Settings) -> Problem:
    function, start = settings.function, settings.start
    if function == NO_CODE:
        raise GdvizError("A trace holds no code. Give the Python function again, as function=f.")
    if not callable(function):
        return Function(function or "")
    if not (isinstance(start, dict) and start):
        raise GdvizError(
            "A Python function needs a start with a number for each variable, as in start=[3, 1]."
        )
    return PythonFunction(function, settings.gradient, start)


def _linear(data: Dataset, settings: Settings) -> Fit:
    convention = str(settings.loss)
    if settings.power == 2:
        return LeastSquares(data, convention, Basis.of(data, settings))
    _refuse_many_rows(data)
    return PowerLoss(data, convention, Basis.of(data, settings), settings.power)


def _polynomial(data: Dataset, settings: Settings) -> Fit:
    if len(data.features) > 1:
        raise GdvizError("--model polynomial takes one feature. Choose it with --x.")
    return _linear(data, settings)


def _logistic(data: Dataset, settings: Settings) -> Fit:
    if settings.loss is not None or settings.power != 2:
        raise GdvizError("--model logistic descends the mean log loss: drop --loss and --power.")
    if (settings.degree or 1) > 1 and len(data.features) > 2:
        raise GdvizError(
            f"--degree takes one or two features, and there are {len(data.features)}. "
            "Choose them with --x."
        )
    _refuse_other_labels(data, "--model logistic")
    _refuse_many_rows(data)
    return Logistic(data, Basis.of(data, settings))


def _network(data: Dataset, settings: Settings) -> Fit:
    if settings.power != 2:
        raise GdvizError("--power is for lines and polynomials, not a network.")
    if settings.fix and settings.is_scaled:
        raise GdvizError("Scaling mixes a network's parameters, so --fix needs --scale none.")
    _refuse_many_rows(data)
    if settings.loss == LOG_LOSS:
        _refuse_other_labels(data, "--loss log")
    sizes, activation = settings.layer_sizes, str(settings.activation)
    weights = sum(fed * units for fed, units in pairwise([len(data.features), *sizes]))
    limits.refuse_above(limits.DATA_CELLS, len(data) * weights, "rows × hidden weights")
    return Network(data, str(settings.loss), sizes, activation, scaled=settings.is_scaled)


_BUILDERS: dict[str, Builder] = {
    "linear": _linear,
    "polynomial": _polynomial,
    "logistic": _logistic,
    "network": _network,
}


def _refuse_other_labels(data: Dataset, who: str) -> None:
    if not np.isin(data.y, (0, 1)).all():
        raise GdvizError(f"{who} needs a target with two labels.")


def _refuse_many_rows(data: Dataset) -> None:
    what = "rows, for a loss other than linear least squares,"
    limits.refuse_above(limits.ROWS_WITHOUT_REDUCTION, len(data), what)


def _refuse_misplaced_options(data: Dataset | None, settings: Settings) -> None:
    defaults = Settings()
    given = [name for name in vars(defaults) if getattr(settings, name) != getattr(defaults, name)]
    for name, models in _OWNERS.items():
        if name in given and settings.model not in models:
            raise GdvizError(f"{flag(name)} belongs to --model {listed(models, joiner='or')}.")
    if data is not None and settings.loss == LOG_LOSS and not settings.has_two_classes:
        raise GdvizError(
            "--loss log scores a probability, so it needs --model logistic or --model network."
        )
    if (data is None) != (settings.function is not None):
        raise GdvizError("Give either data or a --function: a function is descended without data.")
    if settings.gradient is not None and not callable(settings.function):
        raise GdvizError("gradient is for a Python function, as in function=f, gradient=df.")
    if data is None:
        misplaced = [name for name in _NEED_DATA if name in given]
        if misplaced or settings.is_scaled:
            name = misplaced[0] if misplaced else "scale"
            raise GdvizError(f"{flag(name)} needs data, and a --function has none.")
