"""The share of a classifier's samples that are on their right side, against the iteration."""

from functools import partial

from gdviz.errors import GdvizError
from gdviz.scene.context import PanelContext
from gdviz.scene.panels.history import HistoryPanel, Series
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_CHANCE = 50
"""What a coin would score."""


class AccuracyPanel(HistoryPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        if "accuracy" not in self.trace.metrics:
            raise GdvizError("The accuracy panel needs a classifier, such as --model logistic.")
        lowest = min(each.heights.min() for run in context.framed for each in self.series(run))
        self.static = [
            *self.cell.heading(self.words("accuracy.heading")),
            *self.cell.note(self.words("accuracy.note")),
            *self.plot(
                Scale.around([min(lowest, _CHANCE), 100], 0.07), self.words("axis.accuracy")
            ),
        ]

    def series(self, run: Run) -> list[Series]:
        percents = {name: 100 * each for name, each in run.trace.metrics.items()}
        series = [Series(percents["accuracy"], run.colour)]
        if "validation_accuracy" in percents:
            series = self.both_series(run, percents["accuracy"], percents["validation_accuracy"])

        def percent(name: str, moment: Moment) -> float:
            return 100 * run.metrics(moment)[name]

        pairs = zip(series, ("accuracy", "validation_accuracy"), strict=False)
        return [each._replace(between=partial(percent, name)) for each, name in pairs]
