"""Which panels suit a run, or several."""

from collections.abc import Sequence

from gdviz.options.picture import PanelChoice
from gdviz.trace import Trace


def default_panels(traces: Sequence[Trace]) -> list[PanelChoice]:
    names = _for_one(traces[0]) if len(traces) == 1 else _for_several(traces)
    return [PanelChoice(name) for name in names.split()]


def _for_one(trace: Trace) -> str:
    problem, count = trace.problem, len(trace.parameters)
    if trace.data is None:
        return "parabola loss" if count == 1 else "surface contour loss"
    if problem.hidden_layer:
        return "fit network loss"
    if count <= 2 and trace.free.sum() == 1:
        return "fit parabola loss"
    if count == 2:
        is_textbook = problem.is_straight and trace.settings.is_plain and not trace.has_batches
        return "fit parabola contour" if is_textbook else "fit contour loss"
    if problem.is_straight:
        return "fit weights loss contour"
    # With one or two features, the fit panel shows the model's whole shape.
    return "fit loss" if len(trace.data.features) <= 2 else "fit weights loss"


def _for_several(traces: Sequence[Trace]) -> str:
    first, count = traces[0], len(traces[0].parameters)
    if first.data is None:
        return "parabola loss" if count == 1 else "contour loss"
    have_one_space = all(trace.parameters == first.parameters for trace in traces)
    if have_one_space and (count == 2 or first.problem.is_straight):
        return "fit contour loss"
    return "fit loss"
