"""Which panels suit a run, or several. Each list is followed by shorter ones, for less room."""

from collections.abc import Sequence

from gdviz.options import RATES
from gdviz.options.picture import PanelChoice
from gdviz.trace import Trace
from gdviz.trace.labels import differing_settings

_MOST_APART = 6


def default_panels(traces: Sequence[Trace]) -> list[list[PanelChoice]]:
    if len(traces) == 1:
        lists = _for_one(traces[0])
    else:
        lists = _for_each(traces[0]) if are_shown_apart(traces) else _for_several(traces)
    return [[PanelChoice(name) for name in names.split()] for names in lists.split(",")]


def are_shown_apart(traces: Sequence[Trace]) -> bool:
    """Runs that differ only in their rates follow one track, and would hide each other."""
    differing = set(differing_settings(traces))
    has_rates = all(trace.rates is not None for trace in traces)
    return len(traces) <= _MOST_APART and has_rates and bool(differing) and differing <= set(RATES)


def _for_one(trace: Trace) -> str:
    problem, count = trace.problem, len(trace.parameters)
    if trace.data is None:
        if count == 1:
            return "parabola loss, parabola"
        return "surface contour loss, contour loss, contour"
    if problem.hidden_layer:
        return "fit network loss, fit loss, fit"
    if count <= 2 and trace.free.sum() == 1:
        return "fit parabola loss, fit parabola, fit"
    if count == 2 and problem.is_straight and trace.settings.is_plain and not trace.has_batches:
        return "fit parabola contour, fit parabola, fit"
    if count == 2:
        return "fit contour loss, fit contour, fit"
    # With one or two features, the fit panel shows the model's whole shape.
    if not problem.is_straight and len(trace.data.features) <= 2:
        return "fit loss, fit"
    return "fit weights loss, fit weights, fit"


def _for_each(trace: Trace) -> str:
    count = len(trace.parameters)
    first = "loss" if trace.data is None else "fit"
    second = {1: "parabola", 2: "contour"}.get(count, "loss")
    return f"{second} {first}, {second}" if trace.data is None else f"{first} {second}, {second}"


def _for_several(traces: Sequence[Trace]) -> str:
    first, count = traces[0], len(traces[0].parameters)
    if first.data is None:
        return "parabola loss, parabola" if count == 1 else "contour loss, contour"
    if count == 2 and all(trace.parameters == first.parameters for trace in traces):
        return "fit contour loss, contour loss, loss"
    return "fit loss, loss"
