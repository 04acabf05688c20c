"""The four learning rates of every first lecture, worked out for the data at hand."""

from collections.abc import Collection
from dataclasses import replace

from gdviz.data import Dataset
from gdviz.engine.defaults import complete
from gdviz.engine.stability import stability_margin
from gdviz.errors import GdvizError
from gdviz.settings import RATES, Settings
from gdviz.wording import figure

_SHARES_OF_THE_LIMIT = {"too small": 0.004, "good": 0.35, "oscillating": 0.96, "diverging": 1.04}


def classic_four(
    data: Dataset | None, settings: Settings, given: Collection[str]
) -> dict[str, Settings]:
    """By label. `given` names the settings that came from the user and not from an example."""
    if any(name in given for name in RATES):
        raise GdvizError(
            "Without --vary, compare chooses the rates. Try --vary lr=0.001,0.01,0.05."
        )
    # An example's order of updates and its length belong to its own rates.
    own = {
        name: getattr(Settings(), name) for name in ("update", "iterations") if name not in given
    }
    plan = complete(data, replace(settings, **own, lr=None, lr_slope=None, lr_intercept=None))
    limit = stability_margin(plan.with_settings(lr=1))
    if limit is None:
        raise GdvizError(
            "The classic four rates come from the stability limit, which is known only for "
            "full-batch least squares. Say what to compare, such as --vary lr=0.001,0.01,0.1."
        )
    settings = plan.settings
    if settings.iterations is None and settings.max_iterations is None:
        settings = replace(settings, max_iterations=400)
    rates = {name: float(f"{share * limit:.3g}") for name, share in _SHARES_OF_THE_LIMIT.items()}
    return {f"{name} ({figure(rate)})": replace(settings, lr=rate) for name, rate in rates.items()}
