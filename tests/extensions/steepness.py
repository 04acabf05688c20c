"""A panel: the gradient's length against the iteration."""

import numpy as np

from gdviz.scene.marks import Line
from gdviz.scene.panels import Panel, register_panel
from gdviz.scene.scales import Scale


class SteepnessPanel(Panel):
    def __init__(self, context):
        super().__init__(context)
        self.lengths = [np.linalg.norm(run.trace.derivatives, axis=1) for run in self.runs]
        across = Scale(0, context.iterations, "count")
        self.axes = self.make_axes(across, Scale.around(np.concatenate([[0], *self.lengths])))
        self.static = [
            *self.cell.heading("The steepness"),
            *self.cell.rulers(self.axes, ("iteration", "length of the gradient")),
        ]

    def dynamic(self, moment):
        marks = []
        for run, lengths in zip(self.runs, self.lengths, strict=True):
            so_far = lengths[: run.row(moment) + 1]
            marks.append(Line(self.axes.at(range(len(so_far)), so_far), run.colour, role="path"))
        return marks


register_panel("steepness", SteepnessPanel)
