"""The problem that some data and settings describe, or the reason why they describe none."""

import numpy as np

from gdviz import limits
from gdviz.data import Dataset
from gdviz.errors import GdvizError
from gdviz.options import Settings, flag
from gdviz.problems.basis import Basis
from gdviz.problems.curved import Logistic, PowerLoss
from gdviz.problems.function import Function
from gdviz.problems.least_squares import LeastSquares
from gdviz.problems.network import Network
from gdviz.problems.problem import Problem

_NEED_DATA = ("model", "loss", "power", "batch_size", "lr_slope", "lr_intercept")
_OWNERS = {"degree": "polynomial", "hidden": "network", "activation": "network"}


def build_problem(data: Dataset | None, settings: Settings) -> Problem:
    _refuse_mismatches(data, settings)
    if data is None:
        return Function(settings.function or "")
    settings = settings.with_model_defaults()
    scaled, convention, degree = (
        settings.scale == "standard",
        str(settings.loss),
        settings.degree or 1,
    )
    if settings.hidden and settings.activation:
        limits.refuse_above(
            limits.DATA_CELLS, data.x.size * settings.hidden, "rows × features × units"
        )
        return Network(data, convention, settings.hidden, settings.activation, scaled=scaled)
    limits.refuse_above(limits.DATA_CELLS, len(data) * degree, "rows × degree")
    if degree * abs(np.log10(np.abs(data.x).max() or 1)) > np.log10(limits.MAGNITUDE):
        raise GdvizError(
            f"x to the power {degree} is outside the limits of {1 / limits.MAGNITUDE:g} to "
            f"{limits.MAGNITUDE:g}. Change its units or lower the --degree."
        )
    held = [name.casefold() for name in settings.fix or ()]
    centred = not held if degree > 1 else "intercept" not in held
    basis = Basis(data, degree, scaled=scaled, centred=centred)
    if settings.model == "logistic":
        return Logistic(data, basis)
    if settings.power != 2:
        return PowerLoss(data, convention, basis, settings.power)
    return LeastSquares(data, convention, basis)


def _refuse_mismatches(data: Dataset | None, settings: Settings) -> None:
    defaults = Settings()
    given = [name for name in vars(defaults) if getattr(settings, name) != getattr(defaults, name)]
    for name, model in _OWNERS.items():
        if name in given and settings.model != model:
            raise GdvizError(f"{flag(name)} belongs to --model {model}.")
    if (data is None) != (settings.function is not None):
        raise GdvizError("Give either data or a --function: a function is descended without data.")
    if data is None:
        for name in (*_NEED_DATA, *["scale"] * (settings.scale == "standard")):
            if name in given:
                raise GdvizError(f"{flag(name)} needs data, and a --function has none.")
        return
    if settings.model == "logistic" and ("loss" in given or "power" in given):
        raise GdvizError("--model logistic descends the mean log loss: drop --loss and --power.")
    if settings.model == "logistic" and not np.isin(data.y, (0, 1)).all():
        raise GdvizError("--model logistic needs a target with two labels.")
    if settings.model == "network" and "power" in given:
        raise GdvizError("--power is for lines and polynomials; a network uses squared residuals.")
    if settings.model == "network" and settings.fix and settings.scale == "standard":
        raise GdvizError("Scaling mixes a network's parameters, so --fix needs --scale none.")
    if settings.model == "polynomial" and len(data.features) > 1:
        raise GdvizError("--model polynomial takes one feature. Choose it with --x.")
    if settings.model in ("logistic", "network") or settings.power != 2:
        what = "rows, for a loss other than linear least squares,"
        limits.refuse_above(limits.ROWS_WITHOUT_REDUCTION, len(data), what)
