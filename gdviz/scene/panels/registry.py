"""The panels by name, and which runs can share each. A module is imported when it is drawn."""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.options.picture import PANELS
from gdviz.scene.context import PanelContext
from gdviz.scene.panels.defaults import has_boundary, has_reported_loss
from gdviz.scene.panels.panel import Panel
from gdviz.scene.run import Run, least_loss

if TYPE_CHECKING:
    from gdviz.scene.panels.boundary import BoundaryPanel
    from gdviz.scene.panels.fit import FitPanel
    from gdviz.scene.panels.predictions import PredictionsPanel


class PanelSpec(NamedTuple):
    make: Callable[[PanelContext], Panel]
    facet_key: Callable[[Run], Hashable]
    """Runs share a copy of the panel if this is equal for them."""

    def facets(self, runs: Sequence[Run]) -> list[list[Run]]:
        groups: dict[Hashable, list[Run]] = {}
        for run in runs:
            groups.setdefault(self.facet_key(run), []).append(run)
        return list(groups.values())


def _all_together(run: Run) -> Hashable:
    return None


def _each_alone(run: Run) -> Hashable:
    return run


def _same_contours(run: Run) -> Hashable:
    # A plane shows all there is of two parameters, wherever one of them is fixed.
    return run.trace.problem.surface_key, run.fixed if len(run.trace.parameters) > 2 else ()


def _same_map(run: Run) -> Hashable:
    # One cloud of jitter would hide another.
    return _same_contours(run), run.is_calming and run.trace.settings.schedule


def _same_heights(run: Run) -> Hashable:
    # Dividing a loss by m leaves its contours where they are, but not its heights.
    return _same_contours(run), run.trace.problem.convention


def fit_panel(
    context: PanelContext, also: Sequence[Floats] = ()
) -> "FitPanel | BoundaryPanel | PredictionsPanel":
    """The model is kept in view at the values in `also`, as well as along the run."""
    if (data := context.trace.data) is None:
        raise GdvizError("The fit panel needs data, and this trace has none.")
    if len(data.features) == 1:
        from gdviz.scene.panels.fit import FitPanel

        return FitPanel(context, also)
    if all(has_boundary(run.trace) for run in context.framed):
        from gdviz.scene.panels.boundary import BoundaryPanel

        return BoundaryPanel(context)
    from gdviz.scene.panels.predictions import PredictionsPanel

    return PredictionsPanel(context, also)


def _parabola_panel(context: PanelContext) -> Panel:
    trace = context.trace
    if trace.is_only_reported and len(trace.parameters) == 1:
        from gdviz.scene.panels.visited import VisitedPanel

        return VisitedPanel(context)
    if trace.is_only_reported or not (trace.problem.can_evaluate or trace.problem.grid):
        raise GdvizError(
            "The parabola panel needs the loss along one parameter and its derivative, which this "
            "trace does not hold. Try --panels contour,loss."
        )
    from gdviz.scene.panels.parabola import ParabolaPanel

    return ParabolaPanel(context)


def _contour_panel(context: PanelContext) -> Panel:
    problem = context.trace.problem
    if problem.directions or (problem.plane and not context.parameters):
        from gdviz.scene.panels.directions import DirectionsPanel

        return DirectionsPanel(context)
    from gdviz.scene.panels.contour import ContourPanel

    return ContourPanel(context)


def _surface_panel(context: PanelContext) -> Panel:
    problem = context.trace.problem
    # A projected path does not lie on the surface of its plane.
    if problem.directions or not (problem.can_evaluate or problem.grid):
        raise GdvizError(
            "The surface panel needs the loss over all the parameters, which a trace holds only "
            "for a function, or a loss_function, of two. Try --panels contour,loss."
        )
    from gdviz.scene.panels.surface import SurfacePanel

    return SurfacePanel(context)


def _loss_panel(context: PanelContext) -> Panel:
    runs = context.framed
    if any(run.trace.is_only_reported or has_reported_loss(run.trace) for run in runs):
        from gdviz.scene.panels.reported_loss import ReportedLossPanel

        return ReportedLossPanel(context)
    if context.trace.learning_curves:
        from gdviz.scene.panels.learning_curves import LearningCurvesPanel

        return LearningCurvesPanel(context)
    is_about_jitter = context.is_about_calming or any(run.pace != 1 for run in runs)
    if is_about_jitter and least_loss(runs) and not context.options.loss_axis:
        from gdviz.scene.panels.excess_loss import ExcessLossPanel

        return ExcessLossPanel(context)
    from gdviz.scene.panels.loss import LossPanel

    return LossPanel(context)


def _weights_panel(context: PanelContext) -> Panel:
    from gdviz.scene.panels.weights import WeightsPanel

    return WeightsPanel(context)


def _network_panel(context: PanelContext) -> Panel:
    from gdviz.scene.panels.network import NetworkPanel

    return NetworkPanel(context)


def _accuracy_panel(context: PanelContext) -> Panel:
    from gdviz.scene.panels.accuracy import AccuracyPanel

    return AccuracyPanel(context)


def _rate_panel(context: PanelContext) -> Panel:
    from gdviz.scene.panels.rate import RatePanel

    return RatePanel(context)


PANEL_SPECS = {
    "fit": PanelSpec(fit_panel, _all_together),
    "parabola": PanelSpec(_parabola_panel, _same_heights),
    "contour": PanelSpec(_contour_panel, _same_map),
    "loss": PanelSpec(_loss_panel, _all_together),
    "weights": PanelSpec(_weights_panel, _same_heights),
    "surface": PanelSpec(_surface_panel, _same_heights),
    "network": PanelSpec(_network_panel, _each_alone),
    "accuracy": PanelSpec(_accuracy_panel, _all_together),
    "rate": PanelSpec(_rate_panel, _all_together),
}


def register_panel(
    name: str,
    make: Callable[[PanelContext], Panel],
    facet_key: Callable[[Run], Hashable] = _all_together,
    parameters: int = 0,
) -> None:
    """Make `panels=name` draw it. `parameters` is how many may follow its name after a colon."""
    PANELS[name] = parameters
    PANEL_SPECS[name] = PanelSpec(make, facet_key)
