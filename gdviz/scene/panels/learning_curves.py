"""The training loss and the held-out loss against the iteration."""

import numpy as np

from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Mark
from gdviz.scene.panels.history import Series
from gdviz.scene.panels.loss import LossPanel, is_far_below, with_best
from gdviz.scene.run import Run, is_one_loss
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.trace.measures import curves_name
from gdviz.trace.record import LearningCurves

_BELOW_HELD_OUT = 300
"""A training loss that falls on past this fraction of the lowest held-out one is cut off."""


class LearningCurvesPanel(LossPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._best = {
            run: self.best_marks(run, _curves(run).best, has_turned=_curves(run).has_turned)
            for run in self.runs
        }

    def series(self, run: Run) -> list[Series]:
        return self.both_series(run, _curves(run).training, _curves(run).held_out)

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks = super().dynamic(moment)
        for run, (best, names) in self._best.items():
            if run.own(moment).time >= _curves(run).best:
                marks = with_best(marks, best, names)
        return marks

    def notes(self) -> list[str]:
        if len(self.runs) > 1:
            return [self.words("losses.dashed")]
        key = "losses.unpenalised" if self.trace.problem.penalty else "losses.held-out"
        return [self.words(key), self.words(f"{key}.short")]

    def plotted_name(self) -> str:
        if not is_one_loss(self.context.framed):
            return super().plotted_name()
        return self.words.of(curves_name(self.trace))

    def loss_scale(self) -> Scale:
        """The story is in how the two curves part, near the lowest held-out loss."""
        curves = self.curves_in_view()
        low, high = float(min(map(np.min, curves))), float(max(map(np.max, curves)))
        best = float(min(map(np.min, curves[1::2])))
        floor = max(low, best / _BELOW_HELD_OUT)
        return self.scale_between(floor, low, high, is_hidden=is_far_below(best, high))


def _curves(run: Run) -> LearningCurves:
    assert run.trace.learning_curves is not None
    return run.trace.learning_curves
