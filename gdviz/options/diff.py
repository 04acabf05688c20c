"""The options of comparing two traces."""

from dataclasses import dataclass

from gdviz.options.declaration import Options, option
from gdviz.options.kinds import TOLERANCE


@dataclass(frozen=True)
class Tolerances(Options):
    rtol: float = option(1e-9, TOLERANCE, "Comparing", "The relative tolerance. Default: 1e-9.")
    atol: float | None = option(
        None,
        TOLERANCE,
        "Comparing",
        "The absolute tolerance. Default: 1e-12 of each quantity's size over the run, so that it "
        "suits any units.",
    )
