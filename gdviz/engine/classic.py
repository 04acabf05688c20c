"""The four learning rates of every first lecture, worked out for the data at hand."""

from collections.abc import Collection
from dataclasses import replace

from gdviz.data import Dataset
from gdviz.engine.planning import complete
from gdviz.engine.stability import iterations_needed, stability_margin
from gdviz.errors import GdvizError
from gdviz.options import LENGTHS, RATES, Settings
from gdviz.progress import phase

_TOO_SMALL, _DIVERGING = 0.002, 1.12
_GOOD, _OSCILLATING = (0.4, 0.7), (0.92, 0.96, 0.98)
"""Fractions of the stability limit to choose from."""
_LENGTH = 400


@phase("rate")
def classic_four(
    data: Dataset | None, settings: Settings, given: Collection[str]
) -> dict[str, Settings]:
    """By what each rate does. `given` names the settings that are the user's, not an example's."""
    if any(name in given for name in RATES):
        raise GdvizError(
            "Without --vary, compare chooses the rates. Try --vary lr=0.001,0.01,0.05."
        )
    # An example's order of updates and its length belong to its own rates.
    own = {name: getattr(Settings(), name) for name in ("update", *LENGTHS) if name not in given}
    plan = complete(data, replace(settings, **own, lr=None, lr_slope=None, lr_intercept=None))
    limit = stability_margin(plan.with_settings(lr=1))
    if limit is None:
        raise GdvizError(
            "The classic four rates come from the stability limit, which is known only for "
            "full-batch least squares at a constant rate. Say what to compare, such as "
            "--vary lr=0.001,0.01,0.1."
        )
    settings, plan = plan.settings, plan.quadratic or plan
    if plan.length is None:
        settings = replace(settings, max_iterations=_LENGTH)

    def needed(fraction: float) -> float:
        return iterations_needed(plan.with_settings(lr=fraction * limit))

    # In a narrow valley even an overshooting rate can be quick, and it should not win this race.
    good = min(_GOOD, key=needed)
    swinging = next(
        (fraction for fraction in _OSCILLATING if needed(fraction) > needed(good)), _OSCILLATING[-1]
    )
    fractions = {
        "too-small": _TOO_SMALL,
        "good": good,
        "oscillating": swinging,
        "diverging": _DIVERGING,
    }
    return {name: replace(settings, lr=float(f"{f * limit:.3g}")) for name, f in fractions.items()}
