"""The loss against the iteration."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import LEFT, Dots, Label, Line, Mark
from gdviz.scene.naming import name_of
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.trail import Trail
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import stacked

_SLIVER = 0.02
"""Of a linear axis. If the story lies in less, a logarithmic one takes its place."""
_MOST_OF_THE_DROP, _LEAST_LOG_RATIO, _MOST_DECADES = 0.9, 10, 16
_MARGIN = 0.035
"""So that a first sheer drop is not lost in the axis."""
_WORTH_OF_GOING_ALONG = 0.7
"""For pacing: a pixel across counts as this much of a pixel down."""
_MOST_NAMED = 5
"""More names would hide the curves; the legend has them all."""
_PREVIEW, _DOT_RADIUS, _TAG_OFFSET = 0.22, 4.5, np.array([7, -10])


class LossPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        problems, words = [run.trace.problem for run in context.framed], self.words
        is_one_loss = len({(each.loss_key, each.convention) for each in problems}) == 1
        is_one_goal = is_one_loss and len({run.goal for run in context.framed}) == 1
        minimum = self.trace.minimum if is_one_goal else None
        self._least = None if minimum is None else float(self.trace.problem.loss(minimum))
        loss_scale = self._loss_scale()
        self.axes = axes = self.make_axes(self._iteration_scale(loss_scale), loss_scale)
        self._trails = {run: self._trail(run, run.style.loss_colour) for run in self.runs}
        names = words("axis.iteration"), self.loss_name if is_one_loss else words("losses.mixed")
        x_name, y_name = (
            words("axis.log", name=name) if scale.is_log else name
            for name, scale in zip(names, (axes.x, axes.y), strict=True)
        )
        self.static = [
            *self.cell.heading(words("losses.heading")),
            *self.cell.note(words("losses.all-rows" if self.trace.has_batches else "losses.note")),
            *self.cell.rulers(axes, (x_name, y_name)),
            *map(self._preview, self.runs),
            *self._lowest(),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        box, rim = self.axes.box, self.theme.background
        marks, tags = list[Mark](), list[Label]()
        for run, trail in self._trails.items():
            row = run.row(moment)
            here, there = self._at(run, np.array([row, min(row + 1, run.trace.iterations)]))
            head = here + moment.time % 1 * (there - here)
            line = trail.line(moment.time, head)
            marks += [line, Dots(head, line.colour, _DOT_RADIUS, rim, role="dot", clip=box)]
            if 1 < len(self.runs) <= _MOST_NAMED:
                tags.append(self._name_on(line, name_of(run, self.words)))
        return [*marks, *stacked(tags, box)]

    def places(self, run: Run, rows: Indices) -> Floats:
        points = self.axes.box.clamp(self._at(run, rows))[:, None]
        # A line that only grows longer says less than one that falls, and a level one nothing.
        points[..., 0] *= _WORTH_OF_GOING_ALONG
        return points if np.ptp(points[..., 1]) >= sizes.VISIBLE else np.zeros_like(points)

    def _at(self, run: Run, rows: Indices) -> Floats:
        # A loss below a logarithmic axis is a perfect fit, and is drawn along the floor.
        loss = np.maximum(run.trace.loss[rows], self.axes.y.low if self.axes.y.is_log else -np.inf)
        return self.axes.at(rows * run.trace.stride, loss)

    def _trail(self, run: Run, colour: str, width: float = sizes.LINE_WIDTH) -> Trail:
        rows = run.kept_rows
        return Trail(self._at(run, rows), rows.astype(float), colour, self.axes.box, width)

    def _preview(self, run: Run) -> Line:
        """The whole curve, faintly, so that even the first frame says something."""
        trail = self._trail(
            run, self.theme.faint(run.style.loss_colour, _PREVIEW), sizes.GUIDE_WIDTH
        )
        return replace(trail.line(np.inf, None), role="preview")

    def _lowest(self) -> list[Mark]:
        axes = self.axes
        if self._least is None or not axes.y.low < self._least < axes.y.high:
            return []
        ends = axes.at([axes.x.low, axes.x.high], self._least)
        line = self.guide(ends, "minimum")
        if len(self.runs) > 1:
            return [line]
        places = ends[1] + np.outer([0.05, 0.5, 0.98], ends[0] - ends[1])
        tags = (self.cell.tag(self.words("tag.least"), at, self.theme.muted) for at in places)
        sides = "below left", "below", "above left", "above", "above right"
        ink = ink_of(ends, self._trails[self.runs[0]].points, within=axes.box)
        return [line, *clearest((e for tag in tags for e in beside(tag, 7, sides)), axes.box, ink)]

    def _name_on(self, line: Line, name: str) -> Label:
        """It rides with the dot, but stops short of the crowd along the floor."""
        box = self.axes.box
        above_the_crowd = box._replace(bottom=box.bottom - 0.2 * box.height).grown(1)
        roomy = line.points[above_the_crowd.holds(line.points)]
        place = (roomy if len(roomy) else line.points)[-1] + _TAG_OFFSET
        tag = self.cell.tag(name, place, line.colour, LEFT)
        return self.cell.typesetter.fit(tag, box.width * 0.8)

    def _iteration_scale(self, loss_scale: Scale) -> Scale:
        """Logarithmic only if every drop would otherwise be squeezed against the axis."""
        runs = self.context.framed
        last = max(1, *(run.trace.iterations * run.trace.stride for run in runs))

        def is_squeezed(run: Run) -> bool:
            loss = run.trace.loss
            early = loss[min(int(_SLIVER * last / run.trace.stride), len(loss) - 1)]
            return bool(loss[0] - early > _MOST_OF_THE_DROP * (loss[0] - loss.min()) > 0)

        # On a logarithmic axis of loss, the later iterations have their own drop to show.
        if all(map(is_squeezed, runs)) and not (loss_scale.is_log and self._least == 0):
            return Scale((last + 1) ** -_MARGIN - 1, last * 1.25, "log-count")
        return Scale(-_MARGIN * last, (1 + _MARGIN) * last, "count")

    def _loss_scale(self) -> Scale:
        runs, asked = self.context.framed, self.context.options.loss_axis
        losses = np.concatenate([run.trace.loss[: run.rows_in_view] for run in runs])
        low, high = float(losses.min()), float(losses.max())
        least = low if self._least is None else min(low, self._least)
        is_hidden = high > _LEAST_LOG_RATIO * low and any(
            run.enters_sliver(_SLIVER * (high - least)) for run in runs
        )
        if low >= 0 and high > 0 and (asked == "log" if asked else is_hidden):
            low = max(least if least > low / 1000 else low, high / 10**_MOST_DECADES)
            margin = max(high / low, _LEAST_LOG_RATIO) ** 0.06
            return Scale(low / margin, high * margin, "log")
        # From zero, as in a textbook, and so that a change too small to matter looks it.
        is_from_zero = self.trace.problem.is_bounded_below or 0 < least < high / 2
        return Scale.around([0 if is_from_zero else least, high], 0.07, 1e-2 * abs(high))
