"""The panels by name, and which of them suit a run."""

from collections.abc import Callable, Sequence

from gdviz.errors import GdvizError
from gdviz.options.picture import PanelChoice
from gdviz.problems import Logistic, Network
from gdviz.scene.panels.boundary import BoundaryPanel
from gdviz.scene.panels.contour import ContourPanel
from gdviz.scene.panels.fit import FitPanel
from gdviz.scene.panels.loss import LossPanel
from gdviz.scene.panels.network import NetworkPanel
from gdviz.scene.panels.panel import Panel, PanelContext
from gdviz.scene.panels.parabola import ParabolaPanel
from gdviz.scene.panels.predictions import PredictionsPanel
from gdviz.scene.panels.surface import SurfacePanel
from gdviz.scene.panels.weights import WeightsPanel
from gdviz.scene.run import Run
from gdviz.trace import Trace


def fit_panel(context: PanelContext) -> Panel:
    data = context.trace.data
    if data is None:
        raise GdvizError("The fit panel needs data, and a --function has none.")
    if len(data.features) == 1:
        return FitPanel(context)
    is_plane = len(data.features) == 2 and isinstance(context.trace.problem, Logistic)
    return BoundaryPanel(context) if is_plane else PredictionsPanel(context)


BY_NAME: dict[str, Callable[[PanelContext], Panel]] = {
    "fit": fit_panel,
    "parabola": ParabolaPanel,
    "contour": ContourPanel,
    "loss": LossPanel,
    "weights": WeightsPanel,
    "surface": SurfacePanel,
    "network": NetworkPanel,
}


def default_panels(traces: Sequence[Trace]) -> list[PanelChoice]:
    trace, is_race = traces[0], len(traces) > 1
    settings, count = trace.settings, len(trace.parameters)
    is_plain = settings.optimizer == "gd" and not settings.batch_size and settings.model == "linear"
    if trace.data is None:
        names = (
            "parabola loss" if count == 1 else "contour loss" if is_race else "surface contour loss"
        )
    elif any(each.parameters != trace.parameters for each in traces):
        names = "fit loss"
    elif isinstance(trace.problem, Network):
        names = "fit loss" if is_race else "fit network loss"
    elif count == 2 and trace.free.sum() == 1 and not is_race:
        names = "fit parabola loss"
    elif count == 2:
        names = "fit parabola contour" if is_plain and not is_race else "fit contour loss"
    elif settings.model == "linear":
        names = "fit contour loss" if is_race else "fit weights loss contour"
    else:
        has_shape = len(trace.data.features) <= 2
        names = "fit loss" if is_race or has_shape else "fit weights loss"
    return [PanelChoice(name) for name in names.split()]


def facets(name: str, runs: Sequence[Run]) -> list[list[Run]]:
    """The runs of each copy of a panel. Only runs on one loss surface can share its picture."""
    if name in ("fit", "loss"):
        return [list(runs)]
    if name == "network":
        return [[run] for run in runs]
    groups: dict[object, list[Run]] = {}
    for run in runs:
        settings = run.trace.settings
        # Dividing a loss by m leaves its contours where they are, but not its heights.
        heights = name != "contour" and settings.loss
        shape = (settings.scale == "standard", settings.model, settings.power, settings.activation)
        held = tuple(sorted((settings.fix or {}).items())) if len(run.trace.parameters) > 2 else ()
        mapping = tuple(run.trace.problem.to_data_units(run.trace.values[0] * 0 + 1))
        groups.setdefault((run.trace.parameters, shape, held, mapping, heights), []).append(run)
    return list(groups.values())
