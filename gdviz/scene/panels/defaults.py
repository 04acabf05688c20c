"""Which panels suit a run, or several. Each list is followed by shorter ones, for less room."""

from collections.abc import Sequence

import numpy as np

from gdviz.options import PENALTIES, RATES
from gdviz.options.picture import PanelChoice
from gdviz.trace import Trace
from gdviz.trace.labels import differing_settings

_MOST_APART, _MOST_CLOUDS, _MOST_PLANES = 6, 3, 2


def default_panels(traces: Sequence[Trace]) -> list[list[PanelChoice]]:
    if not traces[0].is_only_reported and are_shown_apart(traces):
        return _listed(_for_each(traces))
    return panels_together(traces)


def panels_together(traces: Sequence[Trace]) -> list[list[PanelChoice]]:
    """For runs that are to share their axes."""
    if traces[0].is_only_reported:
        return _listed(_for_reported(traces))
    return _listed(_for_one(traces[0]) if len(traces) == 1 else _for_several(traces))


def _listed(lists: str) -> list[list[PanelChoice]]:
    return [[PanelChoice(name) for name in names.split()] for names in lists.split(",")]


def are_shown_apart(traces: Sequence[Trace]) -> bool:
    """Whether the runs would hide each other, or each has more to show than one line."""
    first, differing = traces[0], set(differing_settings(traces))
    if not (1 < len(traces) <= _MOST_APART and not any(trace.is_recorded for trace in traces)):
        return False
    if not first.problem.can_evaluate and len({e.problem.surface_key for e in traces}) > 1:
        return False  # Each was sampled for a view of its own.
    if differing and differing <= set(RATES):
        return True
    if len({trace.iterations_per_epoch for trace in traces}) > 1:
        return False  # They race on one axis of epochs.
    if first.learning_curves:
        return True
    is_curved = all(map(has_boundary, traces)) and any(map(_is_curved, traces))
    return "schedule" not in differing and (is_curved or bool(differing & set(PENALTIES)))


def has_boundary(trace: Trace) -> bool:
    """A network that is fitted to two values by squares is asked to classify all the same."""
    data, problem = trace.data, trace.problem
    if data is None or len(data.features) != 2:
        return False
    return problem.predicts_probability or bool(problem.wiring and data.has_two_values)


def has_reported_loss(trace: Trace) -> bool:
    return bool(trace.reported_validation or (trace.is_only_reported and trace.reported_loss))


def _is_curved(trace: Trace) -> bool:
    return bool(trace.problem.has_powers or trace.problem.wiring)


def _for_one(trace: Trace) -> str:
    problem, count = trace.problem, len(trace.parameters)
    if trace.data is None:
        if trace.has_schedule:
            first = "parabola" if count == 1 else "contour"
            return f"{first} loss rate, {first} rate, {first}"
        if count == 1:
            return "parabola loss, parabola"
        if problem.plane:
            return "contour loss, contour"
        return "surface contour loss, contour loss, contour"
    if trace.reported_validation:
        return "fit contour loss, fit loss, loss" if count == 2 else "fit loss, loss"
    if trace.has_schedule:
        second = "contour" if count == 2 and not trace.learning_curves else "loss"
        return f"fit {second} rate, {second} rate, {second}"
    if problem.wiring:
        return "fit network loss, fit loss, fit"
    with_accuracy = "fit loss accuracy, fit loss, fit"
    if trace.learning_curves and not problem.penalty:
        return with_accuracy if problem.predicts_probability else "fit loss, fit"
    if count <= 2 and trace.free.sum() == 1 and not trace.learning_curves:
        return "fit parabola loss, fit parabola, fit"
    is_plain = trace.settings.is_plain and not (trace.has_batches or trace.learning_curves)
    if count == 2 and problem.is_straight and is_plain:
        return f"fit parabola contour, fit {'contour' if problem.penalty else 'parabola'}, fit"
    if count == 2:
        return "fit contour loss, fit contour, fit"
    # With one or two features, the fit panel shows the model's whole shape.
    if not (problem.is_straight or problem.penalty) and len(trace.data.features) <= 2:
        is_curved = problem.predicts_probability and problem.has_powers
        return with_accuracy if is_curved else "fit loss, fit"
    return "fit weights loss, fit weights, fit"


def _for_reported(traces: Sequence[Trace]) -> str:
    """Only what the loops gave can be shown."""
    counts, first = {len(trace.parameters) for trace in traces}, "contour"
    has_loss = any(map(has_reported_loss, traces))
    if 1 in counts:
        first = "parabola" if counts == {1} and all(e.reported_loss for e in traces) else "weights"
    if not has_loss:
        return first
    if len({trace.problem.surface_key for trace in traces}) > _MOST_PLANES:
        return "loss"
    with_rate = f"{first} loss rate, " if _have_rates(traces) else ""
    return f"{with_rate}{first} loss, loss"


def _have_rates(traces: Sequence[Trace]) -> bool:
    """Whether all are known, and any of them varies."""
    known = [trace.rates for trace in traces if trace.rates is not None]
    is_varied = any(each.ndim == 2 and np.nanmin(each) < np.nanmax(each) for each in known)
    return is_varied and len(known) == len(traces)


def _for_each(traces: Sequence[Trace]) -> str:
    first, count = traces[0], len(traces[0].parameters)
    is_one_space = len({(each.parameters, each.settings.scale) for each in traces}) == 1
    second = {1: "parabola", 2: "contour"}.get(count, "loss") if is_one_space else "loss"
    second = "contour" if first.problem.plane else second
    if first.learning_curves:
        return "fit loss, fit"
    if first.data is None:
        return f"{second} loss, {second}"
    is_penalised = any(trace.problem.penalty for trace in traces)
    if is_penalised and is_one_space and count > 2 and not first.problem.wiring:
        second = "weights"
    return f"fit {second}, {'fit' if has_boundary(first) and _is_curved(traces[-1]) else second}"


def _for_several(traces: Sequence[Trace]) -> str:
    first, count = traces[0], len(traces[0].parameters)
    if any(e.has_schedule for e in traces) and all(e.rates is not None for e in traces):
        is_jittery = first.iterations_per_epoch > 1
        if count != 2 or (is_jittery and len(traces) > _MOST_CLOUDS):
            return "loss rate, loss"
        return "contour loss, loss" if is_jittery else "contour loss rate, contour loss, loss"
    if first.data is None:
        return "parabola loss, parabola" if count == 1 else "contour loss, contour"
    if count == 2 and all(trace.parameters == first.parameters for trace in traces):
        return "fit contour loss, contour loss, loss"
    return "fit loss, loss"
