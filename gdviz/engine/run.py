"""From data and settings to a trace."""

from dataclasses import replace

from gdviz import limits
from gdviz.data import Dataset
from gdviz.engine.diagnosis import diagnose, judged
from gdviz.engine.length import default_length
from gdviz.engine.overfitting import overfitting
from gdviz.engine.plan import Plan
from gdviz.engine.planning import complete
from gdviz.engine.stopping import run_until_stop
from gdviz.errors import GdvizError
from gdviz.options import LENGTHS, RATES, Settings, flag
from gdviz.progress import phase
from gdviz.trace import Trace

_PREVIEW_WORK, _SHORTEST_PREVIEW, _LONGEST_PREVIEW = 10_000_000, 20, 1000
_PREVIEW_OF_A_QUADRATIC = 300
"""Iterations. Its first ones show what is to come, as a network's do not."""


@phase("descend")
def run(data: Dataset | None, settings: Settings) -> Trace:
    try:
        return _run(data, settings)
    except RuntimeError as error:
        # Any generator on the way wraps a StopIteration from the user's function.
        is_wrapped = error.args == ("generator raised StopIteration",)
        if not (is_wrapped and isinstance(stop := error.__cause__, StopIteration)):
            raise
    raise stop


def _run(data: Dataset | None, settings: Settings) -> Trace:
    plan, chosen, most = _planned(data, settings)
    rows = judged(plan, run_until_stop(plan, most, exactly=settings.is_counted))
    trace = rows.as_trace(plan)
    findings = diagnose(plan, rows, settings, overfitting(trace))
    return replace(trace, findings=findings, chosen=chosen)


def preview(data: Dataset | None, settings: Settings) -> tuple[Trace, bool]:
    """As much of the run as takes a moment, with no diagnosis; and whether that is all of it."""
    plan, chosen, most = _planned(data, settings)
    longest = _PREVIEW_OF_A_QUADRATIC if plan.quadratic else _LONGEST_PREVIEW
    affordable = min(most, longest, max(_SHORTEST_PREVIEW, _PREVIEW_WORK // plan.cost))
    rows = run_until_stop(plan, affordable, exactly=settings.is_counted)
    is_whole = affordable == most or len(rows.steps) < affordable
    return replace(rows.as_trace(plan), chosen=chosen), is_whole


def _planned(data: Dataset | None, settings: Settings) -> tuple[Plan, tuple[str, ...], int]:
    """With the names of what gdviz chose, and the most iterations."""
    _refuse_contradictions(settings)
    plan = complete(data, settings)
    chosen = [
        name
        for name in (*RATES, "scale", "max_iterations")
        if getattr(plan.settings, name) != getattr(settings, name)
    ]
    if (most := plan.length) is None:
        most = default_length(plan, "lr" in chosen)
    limits.refuse_above(limits.ITERATIONS, most, "iterations")
    limits.refuse_above(limits.TRACE_CELLS, most * len(plan.start), "iterations × parameters")
    if data and data.guessed:
        chosen.append("columns")
    return plan, tuple(chosen), most


def _refuse_contradictions(settings: Settings) -> None:
    if len(lengths := [flag(name) for name in LENGTHS if getattr(settings, name) is not None]) > 1:
        raise GdvizError(f"Give {lengths[0]} or {lengths[1]}, not both.")
    if settings.no_shuffle and settings.batch_size is None:
        raise GdvizError("--no-shuffle is about the order of batches, so it needs a --batch-size.")
    if settings.unscaled_penalty and settings.l2 is None and settings.l1 is None:
        raise GdvizError("--unscaled-penalty needs a penalty: give --l2 or --l1.")
    if settings.freezes and settings.l1:
        raise GdvizError(
            "--stop separately would freeze a weight that only rests at 0 for now: drop it or --l1."
        )
    if settings.freezes and settings.tolerance is None:
        raise GdvizError("--stop separately needs a --tolerance to freeze each parameter at.")
    if settings.freezes and settings.batch_size:
        raise GdvizError("--stop separately would freeze on one lucky batch: drop --batch-size.")
