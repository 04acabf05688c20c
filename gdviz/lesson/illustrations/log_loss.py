"""The illustration of one sample's log loss."""

import numpy as np

from gdviz.lesson.illustrations.illustration import WithSamples, formulas_up
from gdviz.lesson.slide import Slide
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import LEFT, RIGHT, Dots, Line, Mark
from gdviz.scene.scales import Scale

_HIGHEST, _CURVE_POINTS = 4.0, 80


class LogLoss(WithSamples):
    """The curve of -ln, and on it each sample as its formula comes."""

    plots, has_numbers = 2, False

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self.plot_samples([self.visual.begin])
        cell, theme, words = self.contexts[1].cell, self.theme, self.words
        self._axes = axes = cell.axes(Scale(-0.03, 1.03), Scale(-0.05 * _HIGHEST, _HIGHEST))
        losses = np.linspace(0, _HIGHEST, _CURVE_POINTS)
        curve = Line(axes.at(np.exp(-losses), losses), theme.error, sizes.CURVE_WIDTH, role="curve")
        self.static += [
            *cell.heading(words("log-loss.heading")),
            *cell.rulers(axes, (words("term.right-chance"), words("term.row-loss"))),
            curve,
            cell.tag(words("log-loss.wrong"), axes.at(0.1, 0.9 * _HIGHEST), theme.muted, LEFT),
            cell.tag(words("log-loss.right"), axes.at(1, 0.25 * _HIGHEST), theme.muted, RIGHT),
        ]

    def marks(self, progress: float) -> list[Mark]:
        values, formulas = (
            self.visual.begin,
            self.slide.formulas[: formulas_up(self.slide, progress)],
        )
        rows = [np.array([each.sample]) for each in formulas if each.sample is not None]
        losses = np.array([self.trace.problem.unpenalised.loss(values, row) for row in rows])
        points, style = (
            self._axes.at(np.exp(-losses), losses),
            (self.theme.ink, sizes.SHARED_DOT_RADIUS),
        )
        dots = Dots(points, *style, self.theme.background, role="row losses", clip=self._axes.box)
        return [*self.lit_model(values, progress), dots]
