"""The losses that a recorded loop reported, against the iteration."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.errors import GdvizError
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Line, Mark
from gdviz.scene.panels.defaults import has_reported_loss
from gdviz.scene.panels.history import Series
from gdviz.scene.panels.loss import LossPanel, is_far_below, log_scale, with_best
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.trace.reported import Reported

_RAW, _MOST_RAW, _MOST_MARKED, _REPORT_RADIUS = 0.35, 1200, 40, 2.2
_AT_ONCE, _ALL_DECADES = 3, 250
"""Rows; and as many powers of ten as leave an axis room for its margins."""
_HIDDEN_BELOW = 3
"""A log scale is for a loss whose median is this many times lower than "far below" its start."""


class ReportedLossPanel(LossPanel):
    """Straight lines join the reports, and nothing is drawn before the first or after the last."""

    def __init__(self, context: PanelContext) -> None:
        if not any(has_reported_loss(run.trace) for run in context.runs):
            raise GdvizError("The loss panel needs a loss: give recorder.add(..., loss=loss).")
        super().__init__(context)
        self._raw = {run: self._raw_line(run) for run in context.annotated}
        validation = self.trace.reported_validation
        self._best: tuple[list[Mark], list[Label]] = [], []
        if context.annotated and validation and validation.has_turned:
            self._best = self.best_marks(self.runs[0], validation.best, has_turned=True)

    def series(self, run: Run) -> list[Series]:
        trace, words = run.trace, self.words
        loss, validation = trace.reported_loss, trace.reported_validation
        if loss and trace.is_only_reported:
            loss = loss.smoothed()
        training, held_out = self.both_series(run, trace.loss, trace.loss)
        training = training._replace(name=training.name if validation else "")
        pairs = (training, loss), (held_out._replace(name=words("series.validation")), validation)
        return [
            series._replace(heights=own.column(len(trace.values)), known=own.rows)
            for series, own in pairs
            if own
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks = super().dynamic(moment)
        for run, (rows, points) in self._raw.items():
            colour = self.theme.faint(run.style.loss_colour, _RAW)
            so_far = points[rows <= moment.time]
            if len(so_far):
                marks.insert(0, Line(so_far, colour, 1, role="reported", clip=self.axes.box))
            marks += self._reports(run, moment)
        (best, names), validation = self._best, self.trace.reported_validation
        if best and validation and moment.time >= validation.best:
            marks = with_best(marks, best, names)
        return marks

    def notes(self) -> list[str]:
        words, loss = self.words, self.trace.reported_loss
        if len(self.runs) > 1 and any(run.trace.reported_validation for run in self.runs):
            return [words("losses.validation-dashed")]
        if not self.trace.is_only_reported:
            return [words("losses.own-validation")]
        if len(self.runs) > 1 and any(_is_noisy(run.trace.reported_loss) for run in self.runs):
            return [words("losses.smoothed.several")]
        if loss and loss.window > 1:
            return [words("losses.smoothed", count=loss.window), words("losses.smoothed.short")]
        return [words("losses.reported")]

    def loss_scale(self) -> Scale:
        if blow_up := self._whole_blow_up():
            return blow_up
        heights = np.concatenate(self.curves_in_view())
        raw = [r.trace.loss[: r.rows_in_view] for r in self.context.annotated]
        every = np.concatenate([heights, *raw])
        if np.isnan(every).all():
            return Scale(0, 1)
        low, high = float(np.nanmin(heights, initial=np.nanmax(every))), float(np.nanmax(every))
        middle = float(np.nanmedian(every))
        is_hidden = low > 0 and is_far_below(_HIDDEN_BELOW * middle, high)
        return self.scale_between(low, float(np.nanmin(every)), high, is_hidden=is_hidden)

    def _whole_blow_up(self) -> Scale | None:
        """For a lone loop that blows up at once, which has no earlier story to keep in view."""
        run, loss = self.runs[0], self.trace.reported_loss
        is_lone = bool(self.context.annotated) and self.context.options.loss_axis != "linear"
        if not (is_lone and loss and self.trace.is_only_reported):
            return None
        if self.trace.status != "diverged" or run.rows_in_view > _AT_ONCE:
            return None
        low, high = float(loss.numbers.min()), float(loss.numbers.max())
        return log_scale(low, high, most_decades=_ALL_DECADES) if is_far_below(low, high) else None

    def _raw_line(self, run: Run) -> tuple[Indices, Floats]:
        loss = run.trace.reported_loss
        if not (loss and run.trace.is_only_reported and loss.window > 1):
            return np.empty(0, np.intp), np.empty((0, 2))
        rows = loss.rows[:: len(loss.rows) // _MOST_RAW + 1]
        return rows, self.at(run, Series(run.trace.loss, ""), rows)

    def _reports(self, run: Run, moment: Moment) -> list[Mark]:
        """Where they are few, each is marked, since the line between them was not measured."""
        marks: list[Mark] = []
        for series in self._series[run]:
            rows = series.known
            if rows is not None and len(rows) <= min(_MOST_MARKED, len(series.heights) / 2):
                points = self.at(run, series, rows[rows <= moment.time])
                marks.append(
                    Dots(points, series.colour, _REPORT_RADIUS, role="reports", clip=self.axes.box)
                )
        return marks


def _is_noisy(loss: Reported | None) -> bool:
    return bool(loss and loss.window > 1)
