"""How far the loss is above the lowest possible.

What batches cost, and what a decay wins back, is too small to see beside the whole loss.
"""

import numpy as np

from gdviz.scene.marks import Mark
from gdviz.scene.panels.history import Series
from gdviz.scene.panels.loss import LossPanel, log_scale
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale

_LOWEST_DIPS, _BELOW_JITTER = 0.02, 2
"""The fraction of a jittering run that may dip out of the plot, and the room that is left below."""


class ExcessLossPanel(LossPanel):
    is_busy = True

    def series(self, run: Run) -> list[Series]:
        return [Series(run.trace.loss - (self.least or 0), run.style.loss_colour)]

    def notes(self) -> list[str]:
        return [self.words("losses.excess-note")]

    def plotted_name(self) -> str:
        return self.words("losses.excess", loss=super().plotted_name())

    def loss_scale(self) -> Scale:
        """Down to the calmest of the runs that jitter. One without batches may fall further."""
        curves = dict(zip(self.context.framed, self.curves_in_view(), strict=True))
        high = max(float(max(map(np.max, curves.values()))), 0) or self.least or 1
        jittery = (each for run, each in curves.items() if run.trace.iterations_per_epoch > 1)
        low = min(float(np.quantile(each, _LOWEST_DIPS)) for each in jittery)
        return log_scale(low / _BELOW_JITTER, high)

    def lowest(self) -> list[Mark]:
        return []
