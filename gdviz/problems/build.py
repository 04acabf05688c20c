"""The problem that some data and settings describe, or the reason why they describe none."""

from collections.abc import Callable

import numpy as np

from gdviz import limits
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.options import Settings, flag
from gdviz.options.descent import MODELS, ModelOptions
from gdviz.problems.basis import Basis
from gdviz.problems.convex import Logistic, PowerLoss
from gdviz.problems.function import Function
from gdviz.problems.least_squares import LeastSquares
from gdviz.problems.network import Network
from gdviz.problems.problem import Problem

Builder = Callable[[Dataset, Settings], Problem]
_NEED_DATA = ("model", "loss", "power", "batch_size", "lr_slope", "lr_intercept")
_OWNERS = {"degree": "polynomial", "hidden": "network", "activation": "network"}


def build_problem(data: Dataset | None, settings: Settings) -> Problem:
    _refuse_misplaced_options(data, settings)
    if data is None:
        return Function(settings.function or "")
    problem = _BUILDERS[settings.model](data, settings.with_model_defaults())
    problem.registered_as = settings.model
    if settings.is_scaled and not problem.can_scale:
        raise GdvizError(f"--model {settings.model} cannot be scaled: drop --scale.")
    return problem


def register_model(name: str, build: Builder, *, has_two_classes: bool = False) -> None:
    """Make `model=name` descend the problem that `build(data, settings)` returns."""

    def checked(data: Dataset, settings: Settings) -> Problem:
        if settings.power != 2:
            raise GdvizError(f"--power is for lines and polynomials, not --model {name}.")
        _refuse_many_rows(data)
        return build(data, settings)

    MODELS[name] = ModelOptions({"loss": "ssr"}, has_two_classes)
    _BUILDERS[name] = checked


def _linear(data: Dataset, settings: Settings) -> Problem:
    convention = str(settings.loss)
    if settings.power == 2:
        return LeastSquares(data, convention, Basis.of(data, settings))
    _refuse_many_rows(data)
    return PowerLoss(data, convention, Basis.of(data, settings), settings.power)


def _polynomial(data: Dataset, settings: Settings) -> Problem:
    if len(data.features) > 1:
        raise GdvizError("--model polynomial takes one feature. Choose it with --x.")
    return _linear(data, settings)


def _logistic(data: Dataset, settings: Settings) -> Problem:
    if settings.loss is not None or settings.power != 2:
        raise GdvizError("--model logistic descends the mean log loss: drop --loss and --power.")
    if not np.isin(data.y, (0, 1)).all():
        raise GdvizError("--model logistic needs a target with two labels.")
    _refuse_many_rows(data)
    return Logistic(data, Basis.of(data, settings))


def _network(data: Dataset, settings: Settings) -> Problem:
    if settings.power != 2:
        raise GdvizError("--power is for lines and polynomials; a network uses squared residuals.")
    if settings.fix and settings.is_scaled:
        raise GdvizError("Scaling mixes a network's parameters, so --fix needs --scale none.")
    _refuse_many_rows(data)
    units, activation = settings.hidden or 1, str(settings.activation)
    limits.refuse_above(limits.DATA_CELLS, data.x.size * units, "rows × features × units")
    return Network(data, str(settings.loss), units, activation, scaled=settings.is_scaled)


_BUILDERS: dict[str, Builder] = {
    "linear": _linear,
    "polynomial": _polynomial,
    "logistic": _logistic,
    "network": _network,
}


def _refuse_many_rows(data: Dataset) -> None:
    what = "rows, for a loss other than linear least squares,"
    limits.refuse_above(limits.ROWS_WITHOUT_REDUCTION, len(data), what)


def _refuse_misplaced_options(data: Dataset | None, settings: Settings) -> None:
    defaults = Settings()
    given = [name for name in vars(defaults) if getattr(settings, name) != getattr(defaults, name)]
    for name, model in _OWNERS.items():
        if name in given and settings.model != model:
            raise GdvizError(f"{flag(name)} belongs to --model {model}.")
    if (data is None) != (settings.function is not None):
        raise GdvizError("Give either data or a --function: a function is descended without data.")
    if data is None:
        misplaced = [name for name in _NEED_DATA if name in given]
        if misplaced or settings.is_scaled:
            name = misplaced[0] if misplaced else "scale"
            raise GdvizError(f"{flag(name)} needs data, and a --function has none.")
