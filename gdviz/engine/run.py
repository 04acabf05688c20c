"""From data and settings to a trace."""

from dataclasses import replace

from gdviz import limits
from gdviz.data import Dataset
from gdviz.engine.diagnosis import diagnose, judged
from gdviz.engine.length import default_length
from gdviz.engine.planning import complete
from gdviz.engine.stopping import run_until_stop
from gdviz.errors import GdvizError
from gdviz.options import RATES, Settings
from gdviz.trace import Trace


def run(data: Dataset | None, settings: Settings) -> Trace:
    _refuse_contradictions(settings)
    plan = complete(data, settings)
    chosen = [
        name
        for name in (*RATES, "scale")
        if getattr(plan.settings, name) != getattr(settings, name)
    ]
    most = settings.max_iterations if settings.iterations is None else settings.iterations
    if most is None:
        most = default_length(plan, "lr" in chosen)
    limits.refuse_above(limits.TRACE_CELLS, most * len(plan.start), "iterations × parameters")
    rows = judged(plan, run_until_stop(plan, most, exactly=settings.iterations is not None))
    if data and data.guessed:
        chosen.append("columns")
    findings = diagnose(plan, rows, settings)
    return replace(rows.as_trace(plan), findings=findings, chosen=tuple(chosen))


def _refuse_contradictions(settings: Settings) -> None:
    if settings.iterations is not None and settings.max_iterations is not None:
        raise GdvizError("Give --iterations or --max-iterations, not both.")
    if settings.freezes and settings.tolerance is None:
        raise GdvizError("--stop separately needs a --tolerance to freeze each parameter at.")
    if settings.freezes and settings.batch_size:
        raise GdvizError("--stop separately would freeze on one lucky batch: drop --batch-size.")
